package mcp

import (
	"context"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// listPlainTypes advertises a list as "array". Some clients drop the inferred ["null", "array"], and
// then send a string. Calls are still checked against the inferred schema, so null stays welcome.
func listPlainTypes(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		listed, ok := result.(*sdk.ListToolsResult)
		if !ok || err != nil {
			return result, err
		}
		for i, tool := range listed.Tools {
			if inferred, ok := tool.InputSchema.(*jsonschema.Schema); ok {
				schema, plain := inferred.CloneSchemas(), *tool
				dropNull(schema)
				plain.InputSchema, listed.Tools[i] = schema, &plain
			}
		}
		return listed, nil
	}
}

func dropNull(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if kept := slices.IndexFunc(schema.Types, func(name string) bool { return name != "null" }); kept >= 0 {
		schema.Type, schema.Types = schema.Types[kept], nil
	}
	dropNull(schema.Items)
	for _, property := range schema.Properties {
		dropNull(property)
	}
}
