package report

import (
	"github.com/samber/lo"

	"example.com/obtain/internal/doc"
	"example.com/obtain/internal/manifest"
)

// QuotaFile returns the Terraform file of the alternative at an index, if that is a quota increase.
func (v *View) QuotaFile(alternative int) (manifest.QuotaFile, bool) {
	if v.Plan.Alternatives[alternative].Infrastructure == nil {
		return manifest.QuotaFile{}, false
	}
	return lo.Find(manifest.QuotaFiles(v.Plan), func(f manifest.QuotaFile) bool { return f.Alternative == alternative })
}

// quotaListings shows each quota increase as Terraform.
func (v *View) quotaListings() []doc.Block {
	var blocks []doc.Block
	for _, file := range manifest.QuotaFiles(v.Plan) {
		blocks = append(blocks, doc.Heading{Level: 3, Title: file.Name}, doc.Text(v.Plan.Alternatives[file.Alternative].Summary),
			doc.Listing{Language: "tf", Content: string(file.Data)})
	}
	return doc.Section("Quota increases as Terraform", blocks...)
}
