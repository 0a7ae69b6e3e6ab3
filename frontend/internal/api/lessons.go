package api

import (
	"net/http"

	"github.com/flopdeck/flopdeck/shared"
)

// Lessons returns the list of lessons.
func Lessons() (list *shared.Lessons, err error) {
	err = call(http.MethodGet, "/api"+shared.LessonsPath, nil, &list)
	return list, err
}

// Lesson returns what a [shared.LessonLink] shows.
func Lesson(link string) (lesson *shared.Lesson, err error) {
	err = call(http.MethodGet, "/api"+link, nil, &lesson)
	return lesson, err
}

// StartLesson queues a lesson's runs, and returns their IDs.
func StartLesson(name string) ([]string, error) {
	var started struct{ Runs []string }
	err := call(http.MethodPost, "/api"+shared.LessonLink(name, nil, "")+"/runs", nil, &started)
	return started.Runs, err
}
