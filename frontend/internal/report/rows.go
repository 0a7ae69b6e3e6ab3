package report

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

// Rows shows a table's rows alone.
func Rows(t *shared.Table) app.UI { return (&table{Table: *t}).grid(shownColumns(t)) }
