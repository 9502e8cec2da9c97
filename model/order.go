package model

import (
	"cmp"
	"math"
	"slices"
)

// Identity returns 0, 1, ..., n-1.
func Identity(n int) []int32 {
	order := make([]int32, n)
	for i := range order {
		order[i] = int32(i)
	}
	return order
}

// Reordered returns the tasks in ascending order of the keys at their places. Ties keep their order.
func Reordered(tasks []int32, keys []float64) []int32 {
	order := SortedBy(keys)
	for i, at := range order {
		order[i] = tasks[at]
	}
	return order
}

// ReorderedBy returns the tasks in ascending order of their keys. Ties keep their order.
func ReorderedBy(tasks []int32, key func(task int) float64) []int32 {
	keys := make([]float64, len(tasks))
	for i, task := range tasks {
		keys[i] = key(int(task))
	}
	return Reordered(tasks, keys)
}

// SortedBy returns the indexes of keys in ascending order of key, ties by lowest index.
func SortedBy(keys []float64) []int32 {
	order := Identity(len(keys))
	const radixFrom = 256 // below this, clearing the counters costs more than comparing
	switch {
	case slices.IsSorted(keys):
	case len(keys) < radixFrom:
		slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), cmp.Compare(a, b)) })
	default:
		order = radixSort(keys, order)
	}
	return order
}

// radixSort is several times faster than a comparison sort through indexes, and stable.
func radixSort(keys []float64, order []int32) []int32 {
	const digitBits, digits = 11, 6
	const mask = 1<<digitBits - 1
	var counts [digits][mask + 1]int32
	bits := make([]uint64, len(keys))
	for i, key := range keys {
		b := math.Float64bits(key + 0) // adding 0 turns -0 into 0
		b ^= uint64(int64(b)>>63) | 1<<63
		bits[i] = b
		for d := range counts {
			counts[d][b>>(d*digitBits)&mask]++
		}
	}
	nextBits, nextOrder := make([]uint64, len(keys)), make([]int32, len(keys))
	for d := range counts {
		place, shift := &counts[d], uint(d*digitBits)
		if int(place[bits[0]>>shift&mask]) == len(keys) {
			continue
		}
		total := int32(0)
		for digit, count := range place {
			place[digit], total = total, total+count
		}
		for i, b := range bits {
			at := &place[b>>shift&mask]
			nextBits[*at], nextOrder[*at] = b, order[i]
			*at++
		}
		bits, nextBits, order, nextOrder = nextBits, bits, nextOrder, order
	}
	return order
}
