package report

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/flopdeck/flopdeck/frontend"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/web"
)

//go:embed page.html
var pageHTML string

var pageTemplate = template.Must(template.New("page").Parse(pageHTML))

// writeHTML writes the run's page as one file. The result comes first in it, so that an import,
// which takes the first that it finds, cannot be led astray by a title.
func writeHTML(w io.Writer, r *shared.Result) error {
	page := frontend.RunFile(r)
	return pageTemplate.Execute(w, map[string]any{"Result": r, "Title": page.Title, "Styles": template.CSS(web.Styles()), "Body": template.HTML(page.HTML)})
}
