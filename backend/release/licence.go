package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// permissive has a phrase of each licence that may be linked into a program under Apache-2.0.
var permissive = map[string]string{
	"Apache-2.0": "Apache License Version 2.0",
	"BSD":        "Redistribution and use in source and binary forms",
	"MIT":        "Permission is hereby granted, free of charge, to any person obtaining a copy of this software",
	"Unlicense":  "free and unencumbered software released into the public domain",
}

var restrictive = regexp.MustCompile(`(?i)(General|Mozilla|Eclipse|Server Side) Public License|Business Source License|All advertising materials`)

// recognise names the licences in a dependency's legal files. It fails where a person must read them first.
func recognise(text string) (names []string, err error) {
	text = strings.Join(strings.Fields(text), " ")
	if phrase := restrictive.FindString(text); phrase != "" {
		return nil, fmt.Errorf("its terms say %q, which may not go with Apache-2.0", phrase)
	}
	for name, phrase := range permissive {
		if strings.Contains(text, phrase) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, errors.New("it has no licence that is known to go with Apache-2.0")
	}
	slices.Sort(names)
	return names, nil
}
