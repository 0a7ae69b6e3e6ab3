package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// lessonFolder returns one with the sample lesson, and the sample's text.
func lessonFolder(t *testing.T) (folder, sample string) {
	content, err := os.ReadFile("testdata/lessons/waiting.md")
	if err != nil {
		t.Fatal(err)
	}
	folder = t.TempDir()
	saveLesson(t, folder, "waiting", string(content))
	return folder, string(content)
}

func saveLesson(t *testing.T, folder, name, content string) {
	if err := os.WriteFile(filepath.Join(folder, name+".md"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (s *server) startLesson(name string) (runs []string) {
	s.t.Helper()
	var started struct{ Runs []string }
	status, answer := s.call("POST /api/lessons/"+name+"/runs", "", "Authorization", "Bearer "+s.token)
	if status != http.StatusCreated || json.Unmarshal([]byte(answer), &started) != nil {
		s.t.Fatalf("starting %s: %d %s", name, status, answer)
	}
	return started.Runs
}

// awaitLesson reads a link without a token, until the lesson has an answer or has failed.
func (s *server) awaitLesson(link string) (lesson shared.Lesson) {
	s.t.Helper()
	for deadline := time.Now().Add(patience); lesson.Answer == nil && lesson.Failure == ""; time.Sleep(200 * time.Millisecond) {
		status, answer := s.call("GET /api"+link, "")
		if status != http.StatusOK || json.Unmarshal([]byte(answer), &lesson) != nil || time.Now().After(deadline) {
			s.t.Fatalf("%s: %d %s", link, status, answer)
		}
	}
	return lesson
}

// playBuiltIn runs a lesson, which must get an answer with every placeholder filled and every chart fed.
func (s *server) playBuiltIn(name string) *shared.Answer {
	s.t.Helper()
	link := shared.LessonLink(name, s.startLesson(name), "")
	lesson := s.awaitLesson(link)
	if lesson.Answer == nil {
		s.t.Fatalf("%s has no answer: %s", name, lesson.Failure)
	}
	if lesson.Choices != nil && !slices.ContainsFunc(lesson.Answer.Choices, func(c shared.JudgedChoice) bool { return c.Right }) {
		s.t.Errorf("%s: no choice is right", name)
	}
	for _, block := range lesson.Answer.Explanation {
		if block.Table != nil && len(block.Table.Cases) == 0 {
			s.t.Errorf("%s: the table %s is empty", name, block.Table.Key)
		}
	}
	if _, page := s.call("GET "+link, ""); !strings.Contains(page, "class='measured'") || !strings.Contains(page, "<path ") {
		s.t.Errorf("%s: the page lacks its figures or its charts:\n%s", name, page)
	}
	return lesson.Answer
}

// The other built-in lessons are checked against their suites' declarations, and run in the trial.
func TestTheShortBuiltInLessonsAreAnswered(t *testing.T) {
	t.Parallel()
	s, _ := serveWith(t)
	s.playBuiltIn("imbalance")
	s.playBuiltIn("latency")
}

func TestALecturersFolderIsServedAsItIsEdited(t *testing.T) {
	t.Parallel()
	folder, sample := lessonFolder(t)
	saveLesson(t, folder, "broken", strings.Replace(sample, "deal:", "dealing:", 1))
	s, other := serveWith(t, "--lessons", folder)
	expect := func(link string, want int, text string) {
		t.Helper()
		if status, page := s.call("GET "+link, ""); status != want || !strings.Contains(page, text) {
			t.Errorf("%s: want %d with %q, got %d %s", link, want, text, status, page)
		}
	}
	const cause = "broken.md: run 1: imbalance has no option"
	expect("/lessons", 200, cause)
	expect("/lessons", 200, "Who does the work?")
	expect("/lessons/broken", 400, cause)
	expect("/lessons/none", 404, "no lesson")
	if _, page := s.call("GET /lessons/waiting", ""); strings.Contains(page, "All rows together") {
		t.Error("the explanation is sent before the run")
	}

	link := shared.LessonLink("waiting", s.startLesson("waiting"), "B")
	if a := s.awaitLesson(link).Answer; a == nil || !a.Right || a.Choices[1].Measured != "5,999,000 pairs" {
		t.Fatalf("the answer is %+v", a)
	}
	expect(link, 200, "7,998,000")
	expect("/lessons/waiting?runs="+other.ID, 400, "was not made with")
	expect("/lessons/waiting?runs=gone", 404, "is not here")

	saveLesson(t, folder, "waiting", strings.Replace(sample, "All rows together", "In all, the rows", 1))
	saveLesson(t, folder, "broken", sample)
	expect(link, 200, "In all, the rows")
	expect("/lessons/broken", 200, "Which rank")
	s.refuses("--lessons", "serve", "--lessons", filepath.Join(folder, "none"))
}

func TestACancelledRunEndsItsLessonWithoutAnAnswer(t *testing.T) {
	t.Parallel()
	folder, sample := lessonFolder(t)
	saveLesson(t, folder, "long", strings.Replace(sample, "runs:\n", "runs:\n  - {suite: imbalance, ranks: 1, options: {n: 2000000}}\n", 1))
	s, _ := serveWith(t, "--lessons", folder)
	runs := s.startLesson("long")
	s.call("POST /api/runs/"+runs[0]+"/cancel", "", "Authorization", "Bearer "+s.token)
	if lesson := s.awaitLesson(shared.LessonLink("long", runs, "A")); lesson.Answer != nil || !strings.Contains(lesson.Failure, "cancelled") {
		t.Errorf("the lesson is %+v", lesson)
	}
	for !s.fetchRun(runs[1]).Status.Ended() {
		time.Sleep(50 * time.Millisecond)
	}
	if status := s.fetchRun(runs[1]).Status; status != shared.Cancelled {
		t.Errorf("the run that was left is %s", status)
	}
}

func TestBrowserPlaysALesson(t *testing.T) {
	t.Parallel()
	folder, sample := lessonFolder(t)
	const hostile = `<img src=x onerror="alert(1)"> [click](javascript:alert(1) "a\\' onclick='alert(1)")`
	saveLesson(t, folder, "Woche 1 – ü", strings.Replace(sample, "Row $i$", hostile+" Row $i$", 1))
	b, s := openBrowser(t), startServer(t, "--lessons", folder)
	b.open(t, s.link)
	b.click(t, `.masthead a[href="/lessons"]`)
	b.click(t, `#lessons a[href^="/lessons/Woche"]`)
	b.waitForText(t, "#question", "Which rank adds up more pairs")
	b.waitForText(t, ".prose", `<img src=x`)
	if b.has(".prose img") || b.has(".prose [onclick]") || b.has(`.prose [href^="javascript"]`) || b.has("#explanation") {
		t.Errorf("the page holds active markup, or the explanation: %s", b.eval("document.body.innerHTML"))
	}

	b.click(t, `.choice [value="A"]`)
	b.click(t, "#run")
	b.waitForText(t, "#remark", "wrong")
	b.waitForText(t, ".choice.right", `(?s)Rank 1.*5,999,000 pairs`)
	b.waitForText(t, "#explanation", `here 7,998,000\.`)
	if !b.has("#explanation .plot .bars") || !b.has("#explanation .fraction") {
		t.Error("the explanation lacks its chart or its formula")
	}
	link := b.text("#hand-out code")
	b.click(t, "#again")
	b.waitUntil(t, "the question alone", func() bool { return b.has("#run") && !b.has("#explanation") })

	b.eval("localStorage.clear()")
	b.open(t, link)
	b.waitForText(t, "#answer .verdict", "Rank 1")
	if b.text("#remark") != "" || b.has(".masthead nav a") {
		t.Error("a student is shown the lecturer's guess, or the owner's pages")
	}
	b.expectNoStrays(t, s)
}
