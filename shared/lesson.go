package shared

import (
	"net/url"
	"strings"
)

// LessonsPath is the page that lists the lessons. Each has its own below it.
const LessonsPath = "/lessons"

// LessonLink returns the address of a lesson's page. With runs it shows their outcome, and with a guess it judges that.
func LessonLink(name string, runs []string, guess string) string {
	var query []string
	if len(runs) > 0 {
		query = append(query, "runs="+strings.Join(runs, ","))
	}
	if guess != "" {
		query = append(query, "guess="+url.QueryEscape(guess))
	}
	return (&url.URL{Path: LessonsPath + "/" + name, RawQuery: strings.Join(query, "&")}).String()
}

// Lessons is what a server has to teach.
type Lessons struct {
	Lessons []LessonHead `json:"lessons"`
	// Faults name the files that could not be loaded, each with its cause.
	Faults []string `json:"faults,omitempty"`
}

// LessonHead is a lesson's entry in the list.
type LessonHead struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	About string `json:"about,omitempty"`
	// Own marks one from the lecturer's folder.
	Own bool `json:"own,omitempty"`
}

// Lesson is what a lesson's page shows. It holds no figure of its runs until all have finished and passed.
type Lesson struct {
	LessonHead
	// Introduction is HTML in which nothing is active, as is every HTML of a lesson.
	Introduction string `json:"introduction"`
	Question     string `json:"question"`
	// Choices is empty if a number is to be guessed.
	Choices []string    `json:"choices,omitempty"`
	Unit    string      `json:"unit,omitempty"`
	Runs    []LessonRun `json:"runs"`
	// Guess is a number, or the letter of a choice.
	Guess string `json:"guess,omitempty"`
	// Failure says why the runs give no answer.
	Failure string  `json:"failure,omitempty"`
	Answer  *Answer `json:"answer,omitempty"`
	// Next is the lesson that follows in the list.
	Next LessonHead `json:"next,omitzero"`
}

// ChoiceLetter returns the letter of a choice, counted from 0.
func ChoiceLetter(i int) string { return string(rune('A' + i)) }

// LessonRun is one of a lesson's runs. It has an ID and a status once it has been started.
type LessonRun struct {
	Label   string `json:"label"`
	Command string `json:"command"`
	ID      string `json:"id,omitempty"`
	Status  Status `json:"status,omitempty"`
}

// Answer is what a lesson's runs have shown.
type Answer struct {
	// Text is the number with its unit, or the right choices.
	Text    string         `json:"text"`
	Choices []JudgedChoice `json:"choices,omitempty"`
	// Right says whether the guess was, and Remark puts that in words. Without a guess there is no remark.
	Right       bool     `json:"right"`
	Remark      string   `json:"remark,omitempty"`
	Caveats     []Caveat `json:"caveats,omitempty"`
	Explanation []Block  `json:"explanation"`
}

// JudgedChoice is how a choice fared.
type JudgedChoice struct {
	Right bool `json:"right"`
	// Measured is the choice's value, if it has one, and Share that over the largest.
	Measured string  `json:"measured,omitempty"`
	Share    float64 `json:"share,omitempty"`
}

// The views that an explanation can hold beside its text.
const (
	ChartView    = "chart"
	TableView    = "table"
	TimelineView = "timeline"
	ReplayView   = "replay"
)

// Block is a stretch of an explanation: text, or a view of a table or of a run.
type Block struct {
	HTML  string `json:"html,omitempty"`
	View  string `json:"view,omitempty"`
	Table *Table `json:"table,omitempty"`
	// Run holds no more than leads to its trace.
	Run *Result `json:"run,omitempty"`
}
