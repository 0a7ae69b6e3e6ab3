package shared

import (
	"reflect"
	"testing"
)

func TestDroppingEmptyColumnsLeavesTheTableAsItWas(t *testing.T) {
	build := func() Table {
		return Table{Columns: []Column{{Key: "a"}, {Key: "b"}, {Key: "c"}}, Cases: []Case{{Values: []Value{{}, Int(0), {}}}, {Values: []Value{{}, {}, Text("")}}}}
	}
	whole, want := build(), Table{Columns: []Column{{Key: "b"}, {Key: "c"}}, Cases: []Case{{Values: []Value{Int(0), {}}}, {Values: []Value{{}, Text("")}}}}
	if got := whole.WithoutEmptyColumns(); !reflect.DeepEqual(got, want) || !reflect.DeepEqual(whole, build()) {
		t.Errorf("got %+v, and left %+v", got, whole)
	}
}
