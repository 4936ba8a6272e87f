package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"example.com/obtain/internal/access"
	"example.com/obtain/internal/manifest"
	"example.com/obtain/internal/report"
	"example.com/obtain/plan"
)

func setFolder(p *plan.Plan, set plan.Set) string {
	return fmt.Sprintf("set-%d-%s", report.SetNumber(p, set.PairID), set.Kind)
}

// save does nothing without --out.
func (o *planOutput) save(plans backend, p *plan.Plan) error {
	if o.dir == "" {
		return nil
	}
	if err := o.writeFiles(plans, p); err != nil {
		return fmt.Errorf("plan %s is stored, but its files are not written: %w", p.ID, err)
	}
	return nil
}

func (o *planOutput) writeFiles(plans backend, p *plan.Plan) error {
	bundle, err := plans.Bundle(o.cmd.Context(), access.Operator, p.ID)
	if err != nil {
		return err
	}
	var planJSON bytes.Buffer
	if err := printJSON(&planJSON, p); err != nil {
		return err
	}
	if err := os.MkdirAll(o.dir, 0o777); err != nil {
		return err
	}
	// The names come from the plan, which may come from a server.
	root, err := os.OpenRoot(o.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	err = writeNew(root, ".", []manifest.File{
		{Name: "plan.json", Data: planJSON.Bytes()},
		{Name: "report.md", Data: report.Markdown(p)},
		{Name: "bundle.json", Data: bundle},
	})
	for _, set := range p.Sets {
		if err == nil {
			err = writeNew(root, setFolder(p, set), manifest.Files(p, set.PairID))
		}
	}
	for _, increase := range manifest.QuotaFiles(p) {
		if err == nil {
			err = writeNew(root, fmt.Sprint("quota-", increase.Number), []manifest.File{increase.File})
		}
	}
	return err
}

// writeNew fails rather than replace a file.
func writeNew(root *os.Root, dir string, files []manifest.File) error {
	if err := root.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, f := range files {
		file, err := root.OpenFile(filepath.Join(dir, f.Name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		if err := errors.Join(write(file, f.Data), file.Close()); err != nil {
			return err
		}
	}
	return nil
}
