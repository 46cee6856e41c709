package review

import (
	"context"

	"github.com/earmark/earmark/internal/session"
	"github.com/earmark/earmark/internal/sheet"
)

// nextInReport is how many photos a report suggests checking.
const nextInReport = 20

// Findings are a whole review, for a report.
type Findings struct {
	*Review
	// Contests set the run against each other one that shares verified photos with it.
	Contests []*Contest
}

// Survey measures a session's verified photos, and reviews its runs on them.
func Survey(ctx context.Context, s *session.Session) (*Findings, error) {
	Measure(ctx, s, func(p *session.Photo) bool { return p.Trusted() && p.Result != nil })
	f := &Findings{Review: Build(s.State())}
	for _, run := range f.State.Runs {
		if run.ID == f.State.Run || len(f.Photos) == 0 {
			continue
		}
		other, err := s.StateOf(run.ID)
		if err != nil {
			return nil, err
		}
		if contest := Compare(f.Review, Build(other)); contest.Totals[0].N > 0 {
			f.Contests = append(f.Contests, contest)
		}
	}
	return f, ctx.Err()
}

// Tables are the errors by kind, cause and condition, if any photo was tested.
func (f *Findings) Tables() []sheet.Page {
	if len(f.Photos) == 0 {
		return nil
	}
	return []sheet.Page{f.KindTable(), f.CauseTable(), ConditionTable(f.Rows())}
}

// NextTable is the first few photos to check.
func (f *Findings) NextTable() sheet.Page {
	photos := Next(f.State)
	return NextTable(f.State, photos[:min(len(photos), nextInReport)])
}
