package search

import (
	"math"

	"github.com/cloudsched/cloudsched/model"
)

// deriveOrder sets up the shared order: by class and then run time, unless the shortest go first.
func (s *Space) deriveOrder() {
	in := s.Instance
	s.timeUnit = 1
	for t := range s.Tasks {
		if shortest := in.ShortestRunTime(t); shortest > 0 {
			s.timeUnit = shortest
			break
		}
	}
	if s.PerWait == 0 {
		s.class = Classes(in)
	}
}

// Classes ranks the tasks by higher priority, then earlier deadline; equal tasks share a rank.
// It is nil where the instance has neither.
func Classes(in *model.Instance) []int32 {
	if in.Tasks.Priority == nil && in.Tasks.Deadline == nil {
		return nil
	}
	keys := make([]float64, in.NumTasks())
	for t := range keys {
		keys[t] = in.Deadline(t)
	}
	byDeadline := model.SortedBy(keys)
	for i, t := range byDeadline {
		keys[i] = -in.Priority(int(t))
	}
	classes := make([]int32, len(keys))
	class, previous := int32(0), -1
	for _, i := range model.SortedBy(keys) {
		t := int(byDeadline[i])
		if previous >= 0 && (in.Priority(t) != in.Priority(previous) || in.Deadline(t) != in.Deadline(previous)) {
			class++
		}
		classes[t], previous = class, t
	}
	return classes
}

// nudgeRoom is the number of floating-point values between the keys of two equal tasks.
const nudgeRoom = 128

// nudge moves a positive key by some units in the last place.
func nudge(key float64, units int) float64 {
	return math.Float64frombits(math.Float64bits(key) + uint64(units))
}

// sharedKey is the place of task t, when on machine k, in the shared order.
func (s *Space) sharedKey(t, k int32) float64 {
	key := s.Instance.RunTime(int(t), int(k))
	switch {
	case s.class != nil:
		key = float64(1+2*s.class[t]) + key/(key+s.timeUnit)
	case s.ordered:
		key += s.timeUnit // clear of 0, so that there is room before it
	}
	if s.ordered {
		key = nudge(key, int(t)*nudgeRoom) // so that a task can be put between two equal ones
	}
	return key
}

// movedKey is the key of a task that changes machine. It stays in the shared order if it was.
func (s *Space) movedKey(t, from, to int32, key float64) float64 {
	if !s.ordered || key == s.sharedKey(t, from) {
		return s.sharedKey(t, to)
	}
	return key
}
