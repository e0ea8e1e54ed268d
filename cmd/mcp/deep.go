package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"memtend/cmd/report"
	"memtend/core/deep"
)

// addDeepCheck lets a model that has tools verify memory against the code, and hand in what it finds.
func addDeepCheck(server *sdk.Server, t tools) {
	server.AddPrompt(&sdk.Prompt{
		Name: "verify_memory", Title: "Verify memory against the code",
		Description: "Check this project's notes against its code, and report what is wrong for the user's review.",
	}, t.verifyPrompt)
	add(server, t, "report_findings", false, t.reportFindings,
		"Report conflicts, duplicates and stale statements in memory files, with exact quotes and proposed fixes. "+
			"memtend verifies them, and they wait for the user's review. No file is changed.")
}

func (t tools) verifyPrompt(ctx context.Context, _ *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
	loaded, err := t.load(ctx, false)
	if err != nil {
		return nil, err
	}
	brief := &sdk.TextContent{Text: loaded.Deep.Brief(loaded.Current())}
	return &sdk.GetPromptResult{Messages: []*sdk.PromptMessage{{Role: "user", Content: brief}}}, nil
}

type reportInput struct {
	Findings []deep.Finding `json:"findings"`
}

type reportOutput struct {
	Accepted        int      `json:"accepted" jsonschema:"how many now wait for the user"`
	RefusedFindings []string `json:"refused_findings" jsonschema:"why each was dropped"`
	RefusedFixes    []string `json:"refused_fixes"`
}

func (t tools) reportFindings(ctx context.Context, in reportInput) (reportOutput, error) {
	loaded, err := t.load(ctx, false)
	if err != nil {
		return reportOutput{}, err
	}
	outcome, err := loaded.Deep.Report(ctx, loaded.Current(), in.Findings)
	return reportOutput{
		Accepted:        outcome.Findings,
		RefusedFindings: report.Each(outcome.RefusedFindings, t.report.Text),
		RefusedFixes:    report.Each(outcome.RefusedFixes, t.report.Text),
	}, err
}
