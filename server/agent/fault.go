package agent

import (
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/obtain/internal/app"
)

const listsHint = "look_up obtain://plans, obtain://claims or obtain://schedules to list the ids"

// failure is a result, and no protocol error, so that the model reads it.
func failure(err error) *mcp.CallToolResult {
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: withTools(advice(err)) + "\n\n" + dataNotice}}}
}

// advice says what went wrong, and what to do about it.
func advice(err error) string {
	cause := strings.TrimSuffix(err.Error(), ".")
	switch e := app.Classify(err); e.Kind {
	case app.BadInput:
		lines := []string{"Nothing was done. Mend these, and call again:"}
		for _, fault := range e.Faults {
			lines = append(lines, "- "+fault.String())
		}
		return strings.Join(lines, "\n")
	case app.NotFound:
		return "Not found: " + e.Message + ". If the id is in doubt, " + listsHint + "."
	case app.Forbidden, app.Unauthenticated:
		return "Refused: " + cause + ". Name a project in which you have a role, or ask an administrator for one."
	case app.Conflict:
		return "Nothing was changed: " + cause + "."
	case app.TooMany, app.Unavailable:
		return "Not now: " + cause + ". This says nothing about capacity, and the same call may work later."
	default:
		return "Failed: " + cause + ". This says nothing about capacity."
	}
}
