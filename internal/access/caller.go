// Package access decides who a caller is, and what they may do on which
// projects. A Gate turns a request's credentials into an Identity, and an
// Identity into a Caller with its roles.
package access

import (
	"fmt"
	"slices"
	"strings"

	"example.com/obtain/catalog"
)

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

// roles names those that have the permission. An unknown one has none.
func (p Permission) roles() string {
	roles := slices.DeleteFunc([]Role{Planner, Reviewer, Admin}, func(r Role) bool { return !slices.Contains(allows[r], p) })
	return catalog.Either(roles, func(r Role) string { return string(r) })
}

// EveryProject stands for all projects in a grant.
const EveryProject = "*"

// Caller is someone who has been let in. The zero Caller may do nothing.
type Caller struct {
	Identity
	grants []Grant
}

// Unrestricted returns a caller that may do everything.
func Unrestricted(name string) Caller {
	return Caller{Identity: Identity{Name: name}, grants: []Grant{{Role: Admin, Projects: []string{EveryProject}}}}
}

// Operator is whoever runs a command on the database itself. It has no name to record.
var Operator = Unrestricted("")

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

// Need is Can as an error. The refusal names none of the projects, since one
// may be a default that the caller has not seen.
func (c Caller) Need(p Permission, projects ...string) error {
	if !c.Can(p, projects...) {
		return fmt.Errorf("%w: this takes the role %s on every project that it reads, reservationProjects included; %s has it on %s",
			ErrForbidden, p.roles(), c.Name, strings.Join(c.Projects(p), ", "))
	}
	return nil
}

// NeedSomewhere is CanSomewhere as an error.
func (c Caller) NeedSomewhere(p Permission) error {
	if !c.CanSomewhere(p) {
		return fmt.Errorf("%w: this takes the role %s, which %s does not have", ErrForbidden, p.roles(), c.Name)
	}
	return nil
}

// NeedSignIn refuses only the zero Caller.
func (c Caller) NeedSignIn() error {
	if c.Name == "" && len(c.grants) == 0 {
		return ErrUnauthenticated
	}
	return nil
}
