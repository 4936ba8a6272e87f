// Package access decides who a caller is, and what they may do on which
// projects. A Gate turns a request's credentials into an Identity, and an
// Identity into a Caller with its roles.
package access

import "slices"

// Role is what a grant gives on a project.
type Role string

// The roles.
const (
	Planner  Role = "planner"
	Reviewer Role = "reviewer"
	Admin    Role = "admin"
)

// Permission is something that a role allows on a project.
type Permission string

// The permissions.
const (
	// Read is to see plans, and the evidence that they cite.
	Read Permission = "read"
	// Plan is to have Google probed with the server's credentials.
	Plan Permission = "plan"
	// Audit is to search all the evidence.
	Audit Permission = "audit"
)

var allows = map[Role][]Permission{
	Planner:  {Read, Plan},
	Reviewer: {Read, Audit},
	Admin:    {Read, Plan, Audit},
}

// Roles lists the roles that have the permission. An unknown one has none.
func (p Permission) Roles() []Role {
	return slices.DeleteFunc([]Role{Planner, Reviewer, Admin}, func(r Role) bool { return !slices.Contains(allows[r], p) })
}

// EveryProject stands for all projects in a grant.
const EveryProject = "*"

// Caller is someone who has been let in. The zero Caller may do nothing.
type Caller struct {
	Identity
	grants []Grant
}

// Projects lists the projects on which the caller has a permission. As in the
// store's filters, nil means all of them, and an empty list none.
func (c Caller) Projects(p Permission) []string {
	projects := []string{}
	for _, grant := range c.grants {
		if slices.Contains(allows[grant.Role], p) {
			projects = append(projects, grant.Projects...)
		}
	}
	if slices.Contains(projects, EveryProject) {
		return nil
	}
	slices.Sort(projects)
	return slices.Compact(projects)
}

// Can reports whether the caller has a permission on every one of the projects.
// What belongs to no project is only for those who have it on all.
func (c Caller) Can(p Permission, projects ...string) bool {
	allowed := c.Projects(p)
	return allowed == nil || len(projects) > 0 && !slices.ContainsFunc(projects, func(id string) bool { return !slices.Contains(allowed, id) })
}

// CanSomewhere reports whether the caller has a permission on any project.
func (c Caller) CanSomewhere(p Permission) bool {
	allowed := c.Projects(p)
	return allowed == nil || len(allowed) > 0
}
