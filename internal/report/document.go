package report

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/samber/lo"

	"example.com/obtain/catalog"
	"example.com/obtain/evidence"
	"example.com/obtain/internal/doc"
	"example.com/obtain/plan"
)

// Markdown returns the whole report, with every set's files at its end.
func Markdown(p *plan.Plan) []byte {
	v := New(p)
	var files []doc.Block
	for _, s := range v.Sets {
		files = append(files, doc.Heading{Level: 3, Title: s.Heading})
		for _, file := range s.Files() {
			files = append(files, doc.Text(file.Name), doc.Listing{Language: strings.TrimPrefix(path.Ext(file.Name), "."), Content: string(file.Data)})
		}
	}
	return doc.Markdown(slices.Concat(v.document(), doc.Section("Manifests", files...), v.quotaListings()))
}

// Text writes the full report for a terminal, which leaves the sets' files and the
// tails of long tables to Markdown. Given the reader's next steps, it ends with
// them and with the answer once more, since the top has scrolled away.
func Text(w io.Writer, p *plan.Plan, around Around) error {
	v := New(p)
	var blocks []doc.Block
	if changes := v.changeItems(around); len(changes) > 0 {
		blocks = append(blocks, doc.List{Caption: around.Since + ":", Items: changes})
	}
	blocks = append(blocks, v.document()...)
	if len(around.Next) > 0 {
		recap := v.headlineLine()
		if p.Origin == evidence.Simulated {
			recap = recap.Then(" (Simulated.)")
		}
		blocks = append(blocks, doc.Section("In short", recap, doc.List{Items: stepItems(around.Next)})...)
	}
	return doc.Print(w, blocks)
}

// top is the question, and the answer with its way out.
func (v *View) top() []doc.Block {
	answer := v.headlineLine()
	if len(v.Answer.WayOut) > 0 {
		answer = answer.Then(" ").With(v.Answer.WayOut...)
	}
	return slices.Concat([]doc.Block{doc.Heading{Level: 1, Title: Title(v.Plan)}}, simulated(v.Plan.Origin), []doc.Block{answer})
}

func simulated(origin evidence.Origin) []doc.Block {
	if origin != evidence.Simulated {
		return nil
	}
	return []doc.Block{doc.Callout(doc.Strong.Span("SIMULATED.").Then(" %s", Simulated))}
}

func (v *View) document() []doc.Block {
	top := append(v.top(), v.AnswerFacts())
	// After a no, the way forward matters more than the grounds.
	first, later := v.alternativesSection(), []doc.Block(nil)
	if v.Plan.Viable() {
		first, later = later, first
	}
	return slices.Concat(
		top, first, v.optionsSection(), findingsSection("Findings", v.Findings), v.requestSection(), v.windowsSection(), v.pathsSection(),
		v.capacitySection(), v.quotaSection(), v.reservationsSection(), v.costSection(), v.tiersSection(), later,
		v.setsSection(), findingsSection("Notes", v.Notes), v.assumptionsSection(), v.evidenceSection(),
	)
}

func (v *View) headlineLine() doc.Line {
	return doc.Line{VerdictStyle(v.Answer.Verdict).Span(""), doc.Strong.Span(v.Answer.Headline)}
}

func (v *View) alternativesSection() []doc.Block {
	return doc.Section("Alternatives", doc.FoldedList(v.alternativeItems(), "alternatives")...)
}

func (v *View) alternativeItems() (items []doc.Item) {
	given := map[string]bool{}
	for _, a := range v.Plan.Alternatives {
		outcome := lo.Ternary(a.Verdict == plan.Unknown, " could be tried:", " would be "+Verdict(a.Verdict)+":")
		item := doc.Item{Line: VerdictStyle(a.Verdict).Span(a.Path.Title()+outcome).Then(" %s", a.Summary)}
		if set := SetNumber(v.Plan, a.PairID); set > 0 {
			item.Line = item.Line.Then(" See set %d.", set)
		}
		for _, command := range QuotaCommands(a) {
			if !given[command] {
				given[command] = true
				item.Below = append(item.Below, doc.Commands{command})
			}
		}
		items = append(items, item)
	}
	return items
}

func findingsSection(title string, findings []plan.Finding) []doc.Block {
	labels := map[plan.Severity]string{plan.Error: "Error:", plan.Warning: "Warning:"}
	var items []doc.Item
	for _, f := range findings {
		line := doc.Text(f.Message)
		if label, ok := labels[f.Severity]; ok {
			line = SeverityMark(f.Severity).Style.Span(label).Then(" %s", f.Message)
		}
		items = append(items, doc.Item{Line: line})
	}
	return doc.Section(title, doc.FoldedList(items, "findings")...)
}

func (v *View) requestSection() []doc.Block {
	facts := slices.Clone(v.Request)
	facts.Add("Planned", moment(v.Plan.CreatedAt).Then(". Offsets in brackets count from then."))
	facts.AddText("Plan", v.Plan.ID)
	facts.AddText("Re-checks", v.Plan.PreviousPlanID)
	return doc.Section("Request", facts)
}

func (v *View) setsSection() []doc.Block {
	if len(v.Sets) == 0 {
		return nil
	}
	blocks := []doc.Block{doc.Text(v.AboutSets())}
	var before []string // The notes of the set before, if they were given in full.
	for _, s := range v.Sets {
		notes, shared := s.Notes, 0
		for !s.Chosen && shared < min(len(notes), len(before)) && notes[shared] == before[shared] {
			shared++
		}
		before = notes
		if shared >= 2 {
			reference := fmt.Sprintf("The first %d notes on set %d hold for this one too.", shared, s.Number-1)
			notes, before = append([]string{reference}, notes[shared:]...), nil
		}
		blocks = append(blocks, doc.Heading{Level: 3, Title: s.Heading}, doc.Line{doc.Faint.Span("Pair id " + s.PairID)}, doc.Bullets("", doc.Lines(notes)...))
		if s.Chosen || len(v.Sets) == 1 {
			blocks = append(blocks, s.instructions()...)
		} else {
			blocks = append(blocks, doc.Fold{Summary: "Prerequisites and steps", Blocks: s.instructions})
		}
	}
	return doc.Section("Manifest sets", blocks...)
}

func (s Set) instructions() []doc.Block {
	var names []doc.Line
	for _, file := range s.Files() {
		names = append(names, doc.Text(file.Name))
	}
	return []doc.Block{
		doc.Bullets("Files:", names...),
		doc.Bullets("Replace:", doc.Lines(s.Placeholders)...),
		doc.List{Caption: "Prerequisites:", Numbered: true, Items: stepItems(s.Prerequisites)},
		doc.List{Caption: "Steps, in order:", Numbered: true, Items: stepItems(s.Steps)},
	}
}

func stepItems(steps []plan.Step) []doc.Item {
	items := make([]doc.Item, len(steps))
	for i, step := range steps {
		items[i].Line = doc.Text(step.Text)
		if step.Command != "" {
			items[i].Below = []doc.Block{doc.Commands{step.Command}}
		}
	}
	return items
}

func (v *View) assumptionsSection() []doc.Block {
	if len(v.Plan.Assumptions) == 0 {
		return nil
	}
	return doc.Section("Assumptions", doc.Bullets("", doc.Lines(v.Plan.Assumptions)...))
}

// mostCalls is how many commands stay in plain view.
const mostCalls = 40

// evidenceSection lists every record, with the commands that repeat its calls.
func (v *View) evidenceSection() []doc.Block {
	var list doc.List
	calls := 0
	for _, c := range v.Plan.Evidence {
		item := doc.Item{Line: doc.Text(Record(v.Plan, c))}
		if age := v.age(c.ID); age != "" {
			item.Line = item.Line.Then(", %s", age)
		}
		item.Line = item.Line.With(doc.Faint.Span(" (" + c.ID + ")"))
		if c.Failure != nil {
			item.Line = item.Line.Then(" ").With(doc.Unsure.Span("failed")).Then(": %s", c.Failure.Error())
		}
		if len(c.Commands) > 0 {
			item.Below = []doc.Block{doc.Commands(c.Commands)}
		}
		calls += len(c.Commands)
		list.Items = append(list.Items, item)
	}
	summary := doc.Textf("%s to Google gave %s", catalog.Count(calls, "calls"), catalog.Count(len(list.Items), "records"))
	if failed := v.FailedRecords(); failed > 0 {
		summary = summary.Then(", of which %d failed", failed)
	}
	var records doc.Block = list
	if calls > mostCalls {
		records = doc.Fold{Summary: fmt.Sprintf("All %d commands", calls), Blocks: func() []doc.Block { return []doc.Block{list} }}
	}
	return doc.Section("Evidence", summary.Then(". Each command repeats one call."), records)
}
