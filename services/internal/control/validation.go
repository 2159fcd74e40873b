package control

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/hookferry/hookferry/services/internal/domain/ids"
	"github.com/hookferry/hookferry/services/internal/storage"
)

func checkCursor(page storage.Page, kind ids.Kind) error {
	if page.Before != "" && !kind.Valid(page.Before) {
		return invalidf("cursor", "is not a next_cursor of this list")
	}
	return nil
}

func checkOptionalTenant(tenant string) error {
	if tenant == "" {
		return nil
	}
	return checkTenant(tenant)
}

func checkOptionalOwner(ctx context.Context, tenant string) error {
	if tenant == "" {
		return nil
	}
	return checkOwner(ctx, tenant)
}

// checkID returns missing for a malformed id, so that text such as NUL never reaches the database.
func checkID(ctx context.Context, tenant string, kind ids.Kind, id string, missing NotFoundError) error {
	if err := checkOwner(ctx, tenant); err != nil || kind.Valid(id) {
		return err
	}
	return missing
}

func checkText(field, text string, limit int) error {
	if length := utf8.RuneCountInString(text); length > limit {
		return invalidf(field, "has %d characters; the limit is %d", length, limit)
	}
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return invalidf(field, "must be UTF-8 text without NUL")
	}
	return nil
}
