package app

import (
	"context"
	"slices"
	"strings"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/input"
	"example.com/obtain/internal/store"
)

// stored is a kind of object that callers ask for by its id.
type stored[T any] struct {
	listed   store.Listed
	load     func(ctx context.Context, id string) (T, error)
	projects func(T) []string
}

// find returns the one with an id, whole or short, if the caller has a permission on it.
func (s stored[T]) find(ctx context.Context, a *App, caller access.Caller, permission access.Permission, id string) (none T, err error) {
	if id, err = a.fullID(ctx, caller, s.listed, "", id); err != nil {
		return none, err
	}
	found, err := s.load(ctx, id)
	if err == nil {
		err = checkStored(caller, permission, s.projects(found))
	}
	if err != nil {
		return none, err
	}
	return found, nil
}

// checkStored checks a permission on the projects of a stored object. One that
// the caller may not read looks exactly like one that does not exist.
func checkStored(caller access.Caller, permission access.Permission, projects []string) error {
	if !caller.Can(access.Read, projects...) {
		return ErrNotFound
	}
	return caller.Need(permission, projects...)
}

// ShortID is an id as lists show it. Every use case takes it in place of the whole.
func ShortID(id string) string { return store.ShortID(id) }

// fullID returns the id that a caller means, in a field or a path. A short id is
// looked for only among what the caller may read, so that it tells of nothing else.
func (a *App) fullID(ctx context.Context, caller access.Caller, of store.Listed, field, given string) (string, error) {
	id := lower(given)
	switch ids, err := a.store.FullIDs(ctx, of, id, caller.Projects(access.Read)); {
	case err != nil, len(ids) == 0:
		return id, err
	case len(ids) > 1:
		slices.Sort(ids)
		return "", input.Bad(field, "the short id %s is ambiguous; give one of %s", id, strings.Join(ids, ", "))
	default:
		return ids[0], nil
	}
}
