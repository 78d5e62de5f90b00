package emulator

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// resource is what all kinds have in common.
type resource struct {
	arn    string
	name   string // listeners and rules have none
	serial int    // grows with each creation
	tags   map[string]string
}

func (r *resource) base() *resource { return r }

// position is the resource's place in a listing.
func (r *resource) position() int { return r.serial }

type stored interface {
	comparable
	base() *resource
	position() int
}

// table holds the resources of one kind.
type table[T stored] struct {
	prefix, noun, notFound string // the start of an ARN, the kind in words, and an error code

	all           []T // oldest first
	byARN, byName map[string]T
	created       int
}

func newTable[T stored](prefix, noun, notFound string) table[T] {
	return table[T]{prefix: prefix, noun: noun, notFound: notFound, byARN: map[string]T{}, byName: map[string]T{}}
}

// add gives item an ARN made of path and a new id, and returns the ARN.
func (t *table[T]) add(item T, path string) *string {
	var id [8]byte
	rand.Read(id[:])
	t.created++
	r := item.base()
	r.arn, r.serial = fmt.Sprintf("%s%s/%x", t.prefix, path, id), t.created
	t.all = append(t.all, item)
	t.byARN[r.arn] = item
	if r.name != "" {
		t.byName[r.name] = item
	}
	return new(r.arn)
}

// path is the part of item's ARN that its children's ARNs repeat.
func (t *table[T]) path(item T) string { return strings.TrimPrefix(item.base().arn, t.prefix) }

func (t *table[T]) remove(item T) {
	t.all = without(t.all, item)
	delete(t.byARN, item.base().arn)
	delete(t.byName, item.base().name)
}

// owns reports whether arn is of this kind, region and account, whether or not it exists.
func (t *table[T]) owns(arn string) bool { return strings.HasPrefix(arn, t.prefix) }

func (t *table[T]) checkARN(arn string) error {
	return refuseIf(!t.owns(arn), "'%s' is not a valid %s ARN", arn, t.noun)
}

func (t *table[T]) get(arn *string) (T, error) { return t.withARN(aws.ToString(arn)) }

func (t *table[T]) withARN(arn string) (T, error) {
	if item, ok := t.byARN[arn]; ok {
		return item, nil
	}
	var none T
	return none, cmp.Or(t.checkARN(arn), t.missing(arn))
}

func (t *table[T]) withName(name string) (T, error) {
	if item, ok := t.byName[name]; ok {
		return item, nil
	}
	var none T
	return none, cmp.Or(checkName(t.noun, name), t.missing(name))
}

// selected returns those with the names, or else those with the ARNs, or else all.
func (t *table[T]) selected(names, arns []string) ([]T, error) {
	switch {
	case len(names) > 0:
		return lookUp(names, t.withName)
	case len(arns) > 0:
		return lookUp(arns, t.withARN)
	}
	return t.all, nil
}

func (t *table[T]) missing(key string) error {
	return wire.Errorf(t.notFound, "The %s '%s' was not found", t.noun, key)
}

// lookUp finds each key once. One that is missing fails the whole call.
func lookUp[T comparable](keys []string, find func(string) (T, error)) ([]T, error) {
	var items []T
	for _, key := range keys {
		item, err := find(key)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items, nil
}

func without[T comparable](items []T, item T) []T {
	return slices.DeleteFunc(items, func(other T) bool { return other == item })
}

func inOrder[T stored](a, b T) int { return cmp.Compare(a.position(), b.position()) }

const maxPageSize = 400

// page describes one page of items and returns the next page's marker. A marker is a position,
// not an offset, so deleting what was already listed skips nothing.
func page[T stored, View any](items []T, marker *string, size *int32, describe func(T) View) ([]View, *string, error) {
	from, limit, err := pageBounds(marker, size)
	if err != nil {
		return nil, nil, err
	}
	views := []View{}
	for _, item := range slices.SortedFunc(slices.Values(items), inOrder) {
		if item.position() < from {
			continue
		}
		if len(views) == limit {
			return views, new(strconv.Itoa(item.position())), nil
		}
		views = append(views, describe(item))
	}
	return views, nil, nil
}

// pageOfList is page for items that are not resources, whose position is their place in the list.
func pageOfList[T any](items []T, marker *string, size *int32) ([]T, *string, error) {
	from, limit, err := pageBounds(marker, size)
	if err != nil {
		return nil, nil, err
	}
	rest := append([]T{}, items[min(from-1, len(items)):]...)
	if len(rest) <= limit {
		return rest, nil, nil
	}
	return rest[:limit], new(strconv.Itoa(from + limit)), nil
}

// pageBounds returns the first position that a page may hold, and its size. Positions start at 1.
func pageBounds(marker *string, size *int32) (from, limit int, err error) {
	text := cmp.Or(aws.ToString(marker), "1")
	from, err = strconv.Atoi(text)
	if err != nil || from < 1 {
		return 0, 0, invalid("The marker '%s' is not valid", text)
	}
	return from, int(cmp.Or(aws.ToInt32(size), maxPageSize)), between("PageSize", size, 1, maxPageSize)
}
