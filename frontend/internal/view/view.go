// Package view keeps in a page's address what its reader has chosen: the section, the profile's region
// and the options of charts. Its controls are links, so they also work without scripts.
package view

import (
	"maps"
	"net/url"
	"regexp"
	"strings"
)

// The options of a run's page. That of a chart's scale goes on with the chart's place.
const (
	Region  = "region"
	Balance = "balance"
	Sizes   = "sizes"
	Traffic = "traffic"
	Scale   = "scale"
	WhatIf  = "whatif"
)

var (
	optionKey = regexp.MustCompile(`^(` + strings.Join([]string{Region, Balance, Sizes, Traffic, WhatIf, Scale + `[.\d]+`}, "|") + `)$`)
	sectionID = regexp.MustCompile(`^[a-z]+(-\d+)?$`)
)

// Options is how a page is to be shown. The zero value is the default.
type Options struct {
	query string
	// File marks a page that is saved as a file. It has no server to ask, and so no controls.
	File bool
}

// Read returns the options in an address. It drops all else, so that no token gets into a link.
func Read(address *url.URL) Options {
	values := address.Query()
	maps.DeleteFunc(values, func(key string, _ []string) bool { return !optionKey.MatchString(key) })
	return Options{query: values.Encode()}
}

// Section returns the ID of the section that a fragment names, or nothing if it is something else, such as a token.
func Section(fragment string) string { return sectionID.FindString(fragment) }

func (o Options) values() url.Values {
	values, _ := url.ParseQuery(o.query) // it was encoded here
	return values
}

// Get returns the value of an option, which is empty by default.
func (o Options) Get(key string) string { return o.values().Get(key) }

// With returns the options with one changed. An empty value restores its default.
func (o Options) With(key, value string) Options {
	values := o.values()
	if values.Del(key); value != "" {
		values.Set(key, value)
	}
	o.query = values.Encode()
	return o
}

// Address returns the end of a link to a section with these options. Either may be left out.
func (o Options) Address(section string) string {
	return (&url.URL{RawQuery: o.query, Fragment: section}).String()
}
