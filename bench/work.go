package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/cloudsched/cloudsched/bench/results"
	"github.com/cloudsched/cloudsched/bench/store"
	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers/bounds"
	"github.com/cloudsched/cloudsched/solvers/catalogue"
)

// due is a run that is still to be made.
type due struct {
	*cell
	nth int // among the seeds
}

// pending lists the runs that this process has to make.
func (c *Campaign) pending(book *ledger) []due {
	var list []due
	for n := range book.cells {
		cell := &book.cells[n]
		if book.byKey[cell.Key][0].first != cell.first {
			continue
		}
		for nth, run := range book.runs[cell.first : cell.first+cell.Runs] {
			if c.Shard.holds(cell.first+nth) && (run == nil || (c.Retry && run.Failure != "")) {
				list = append(list, due{cell, nth})
			}
		}
	}
	return list
}

// subject is a loaded instance, with what all its runs share.
type subject struct {
	problem model.Problem
	bound   float64
}

func (c *Campaign) load(ctx context.Context, book *ledger, instance int) (subject, error) {
	problem, err := c.Instances[instance].Load()
	if err != nil {
		return subject{}, err
	}
	if path := c.Instances[instance].Path; path != "" && fingerprint(problem) != book.manifest.Instances[instance].Fingerprint {
		return subject{}, fmt.Errorf("%s changed while the campaign ran; the same command resumes with its new content", path)
	}
	loaded := subject{problem: problem}
	if problem.Tasks != nil {
		loaded.bound = bounds.Makespan(ctx, problem.Tasks)
	}
	return loaded, nil
}

// work makes the pending runs. The workers load instances too, so nothing competes with a timed run.
func (c *Campaign) work(ctx context.Context, book *ledger, jobs int) (err error) {
	pending := c.pending(book)
	if len(pending) == 0 {
		return nil
	}
	recorder := &recorder{book: book, here: environment(), pace: newPace(len(pending), c.Progress)}
	if c.Dir != "" {
		if recorder.log, err = store.Create(storeDir(c.Dir), recorder.here); err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, recorder.log.Close()) }()
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	var load func() (subject, error)
	for n := 0; n < len(pending) && running.Err() == nil; n++ {
		run := pending[n]
		if n == 0 || run.instance != pending[n-1].instance {
			load = sync.OnceValues(func() (subject, error) { return c.load(running, book, run.instance) })
		}
		load := load
		group.Go(func() error {
			loaded, err := load()
			if err != nil {
				return err
			}
			record, err := c.make(running, loaded, run)
			if err != nil {
				return fmt.Errorf("%s: %w", book.manifest.Instances[run.instance].Name, err)
			}
			return recorder.save(record)
		})
	}
	err = group.Wait()
	return cmp.Or(ctx.Err(), err)
}

// make makes one run. A mistake in the settings is an error; any other trouble is a failed run.
func (c *Campaign) make(ctx context.Context, loaded subject, run due) (*store.Record, error) {
	options := c.options(c.Entries[run.entry])
	options.Seed, options.Bound = c.Seed+uint64(run.nth), loaded.bound
	record := &store.Record{ID: store.ID{Key: run.Key, Seed: options.Seed}}
	result, err := solve(ctx, loaded.problem, options)
	_, isMistake := errors.AsType[*catalogue.OptionError](err)
	switch {
	case ctx.Err() != nil || isMistake:
		return nil, cmp.Or(ctx.Err(), err)
	case err != nil:
		record.Failure = strings.ToValidUTF8(strings.TrimPrefix(err.Error(), options.Algo+": "), "?")
	default:
		fill(record, result)
	}
	return record, nil
}

// solve turns a solver's panic into an error, or one bug would stop the campaign at each resumption.
func solve(ctx context.Context, problem model.Problem, options catalogue.Options) (result *model.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			what, _, _ := strings.Cut(fmt.Sprint(cause), "\n") // a stack may follow
			err = errors.New("crashed: " + what)
		}
	}()
	return catalogue.Solve(ctx, problem, options)
}

// recorder takes the workers' finished runs.
type recorder struct {
	log  *store.Log // nil where nothing is saved
	here results.Environment

	mutex sync.Mutex
	book  *ledger
	pace  *pace
}

func (r *recorder) save(record *store.Record) error {
	if r.log != nil {
		if err := r.log.Append(record); err != nil {
			return err
		}
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.book.add(record, &r.here)
	r.pace.advance(1)
	return nil
}
