// Package imbargs reads a command line that was written for IMB-MPI1, with flopdeck's own flags mixed in.
package imbargs

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// benchmarks is the option that words without a dash go to.
const benchmarks = "benchmarks"

// lists holds the options that add up when they are repeated.
var lists = []string{benchmarks, "include", "exclude", "msgsize", "algorithm"}

// files holds the flags that name a file, with the option that its content goes to.
var files = map[string]struct {
	option string
	read   func(io.Reader) ([]string, error)
}{"input": {benchmarks, readNames}, "msglen": {"msgsize", readSizes}}

// synonyms holds IMB's other words for on and off.
var synonyms = map[string]string{
	"1": "on", "yes": "on", "enable": "on", "true": "on",
	"0": "off", "no": "off", "disable": "off", "false": "off", "-1": "off",
}

// Parse returns the values that the arguments give to the options, by name. A flag may have one dash or two,
// and its value after an equals sign or as the next argument. Parse reads the files of -input and -msglen.
func Parse(args []string, options []shared.Option) (map[string]string, error) {
	known := map[string]shared.Option{}
	for _, o := range options {
		known[o.Name] = o
	}
	for name := range files {
		known[name] = shared.Option{Name: name}
	}
	given := values{}
	for len(args) > 0 {
		word := args[0]
		if args = args[1:]; !strings.HasPrefix(word, "-") {
			given.set(benchmarks, word)
			continue
		}
		flag, value, hasValue := strings.Cut(word, "=")
		name := strings.TrimPrefix(flag[1:], "-")
		if name == "h" {
			name = "help"
		}
		option, ok := known[name]
		switch {
		case !ok:
			dashes := strings.TrimSuffix(flag, name)
			return nil, fmt.Errorf("there is no flag %s; the nearest is %s%s", flag, dashes, shared.Nearest(name, slices.Sorted(maps.Keys(known))))
		case hasValue:
		case option.Switch:
			value = "true"
		case len(args) == 0 || isFlag(args[0], known):
			return nil, fmt.Errorf("%s needs a value", flag)
		default:
			value, args = args[0], args[1:]
		}
		if err := given.take(option, value); err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
	}
	return given, nil
}

// Take returns every value that the arguments give to a flag with some spellings, and the other arguments.
// It is for a flag that may be repeated, of which [Parse] keeps only the last value.
func Take(args []string, spellings ...string) (values, rest []string) {
	for i := 0; i < len(args); i++ {
		switch flag, value, hasValue := strings.Cut(args[i], "="); {
		case slices.Contains(spellings, flag) && hasValue:
			values = append(values, value)
		case slices.Contains(spellings, flag) && i+1 < len(args):
			i++
			values = append(values, args[i])
		default:
			rest = append(rest, args[i])
		}
	}
	return values, rest
}

// isFlag tells the next flag from a value that starts with a dash, as in -off_cache -1.
func isFlag(word string, known map[string]shared.Option) bool {
	flag, _, _ := strings.Cut(word, "=")
	_, ok := known[strings.TrimLeft(flag, "-")]
	return ok && strings.HasPrefix(word, "-")
}

type values map[string]string

func (v values) set(name, value string) {
	if v[name] != "" && slices.Contains(lists, name) {
		value = v[name] + "," + value
	}
	v[name] = value
}

func (v values) take(option shared.Option, value string) error {
	if kind, isFile := files[option.Name]; isFile {
		file, err := os.Open(value)
		if err != nil {
			return err
		}
		defer file.Close()
		entries, err := kind.read(file)
		if err != nil {
			return fmt.Errorf("%s: %w", value, err)
		}
		v.set(kind.option, strings.Join(entries, ","))
		return nil
	}
	if choices := option.Choices; choices != nil {
		choice := strings.ToLower(value)
		if !slices.Contains(choices, choice) {
			choice = synonyms[choice]
		}
		if !slices.Contains(choices, choice) {
			return fmt.Errorf("%q is not one of %s; the nearest is %s", value, strings.Join(choices, ", "), shared.Nearest(value, choices))
		}
		value = choice
	}
	v.set(option.Name, value)
	return nil
}
