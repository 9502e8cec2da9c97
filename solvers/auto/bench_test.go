package auto_test

import (
	"testing"
	"time"

	"github.com/cloudsched/cloudsched/instances"
	"github.com/cloudsched/cloudsched/instances/generate"
	"github.com/cloudsched/cloudsched/instances/publicdata"
	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/modeltest"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/catalogue"
)

// BenchmarkTimeLimit wants the time that auto takes to be within 10% of its limit.
func BenchmarkTimeLimit(b *testing.B) {
	trace := func(file string, options instances.Options) func(b *testing.B) *model.Instance {
		return func(b *testing.B) *model.Instance {
			return modeltest.Must(instances.Load(publicdata.Path(b, "swf", file), options)).Tasks
		}
	}
	cloud := func(config generate.CloudConfig) func(*testing.B) *model.Instance {
		return func(*testing.B) *model.Instance { return modeltest.Must(generate.Cloud(config)) }
	}
	for _, c := range []struct {
		name string
		load func(b *testing.B) *model.Instance
	}{
		{"nasa", trace("NASA-iPSC-1993-3.1-cln.swf.gz", instances.Options{Speeds: []float64{0.6}, Cores: 128})},
		{"lcg", trace("LCG.swf.gz", instances.Options{Machines: 32, Cores: 48})},
		{"workflow-100000x50", cloud(generate.CloudConfig{Tasks: 100_000, Machines: 50, Precedence: 0.3, Data: 10})},
		{"stream-1000000x100", cloud(generate.CloudConfig{Tasks: 1_000_000, Machines: 100, Load: 0.9})},
	} {
		b.Run(c.name, func(b *testing.B) {
			in := c.load(b)
			for _, limit := range []time.Duration{time.Second, 3 * time.Second} {
				result := solve(b, in, catalogue.Options{Budget: solvers.Budget{Time: limit}})
				share := result.Seconds / limit.Seconds()
				b.ReportMetric(100*share, "%-of-"+limit.String())
				b.ReportMetric(result.Value, result.Objective+"-in-"+limit.String())
				if share > 1.1 {
					b.Errorf("%.2f s for a limit of %v", result.Seconds, limit)
				}
			}
		})
	}
}
