package jsonrpc

import (
	"errors"
	"fmt"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Decode fills a Go value. Keys match exactly, and none may repeat, at any depth.
func (v Value) Decode(into any) error {
	err := jsonv2.Unmarshal(v, into, jsontext.AllowInvalidUTF8(true))
	// The library's wording varies from build to build, and names Go's types.
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("broken JSON at byte %d: %w", syntax.ByteOffset, syntax.Err)
	}
	if semantic, ok := errors.AsType[*jsonv2.SemanticError](err); ok {
		return fmt.Errorf("the value at %.100q has the wrong type", semantic.JSONPointer)
	}
	return err
}

// Encode is for values that cannot fail to be encoded.
func Encode(value any) Value {
	raw, _ := jsonv2.Marshal(value, jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(true))
	return raw
}
