package abbrev

import (
	"cmp"
	"slices"
)

// words is what requests and common servers' responses repeat. A word's place in the list is its code.
var words = []string{
	header("Content-Type", "application/json"), header("Accept", "*/*"), header("User-Agent", "Hookferry"),
	header("X-Localoy-Delivery-Attempt", "1"), header("Content-Length", "0"), header("Connection", "keep-alive"),
	header("Vary", "Accept-Encoding"), header("Server", "cloudflare"), header("Server", "nginx"), header("Set-Cookie", "********"),
	header("Authorization", "********"), header("X-Content-Type-Options", "nosniff"), header("X-Frame-Options", "SAMEORIGIN"),
	header("Cf-Cache-Status", "DYNAMIC"), header("X-Powered-By", "Express"), header("Access-Control-Allow-Origin", "*"),

	name("X-Localoy-Event-Id"), name("X-Localoy-Event-Type"), name("X-Localoy-Delivery-Id"), name("X-Localoy-Delivery-Attempt"),
	name("X-Localoy-Signature"), name("User-Agent"), name("Content-Type"), name("Content-Length"), name("Server"), name("Cache-Control"),
	name("Strict-Transport-Security"), name("X-Request-Id"), name("Etag"), name("Vary"), name("Cf-Ray"), name("Alt-Svc"),
	name("X-Amzn-Requestid"), name("X-Amzn-Trace-Id"), name("Referrer-Policy"), name("Content-Security-Policy"), name("Retry-After"),
	name("X-Xss-Protection"), name("Keep-Alive"), name("Webhook-Id"), name("Webhook-Timestamp"), name("Webhook-Signature"),
	"\x12\x25" + name("Date") + "\x1d",

	// Any profile's header names.
	"-Event-Id\x12", "-Event-Type\x12", "-Delivery-Id\x12", "-Delivery-Attempt\x12", "-Signature\x12", "X-Hookferry", "X-Nexor",
	"Webhook", "Hookferry",

	// The envelopes.
	`{"id":"`, `","type":"`, `","occurredAt":"`, `","data":`, "\",\"data\":\x22\x01}", `{"type":"`, `","timestamp":"`, `{"event_type":"`,
	`","event_id":"`, `","webhook_id":"`, `","delivery_id":"`, `","client_id":"`,

	"https://", "http://", "/********", "********", ".com", ",v1=", "v1,", "\x08\xc8\x01", "\x08\xcc\x01",
	"application/json", "text/plain", "text/html", "; charset=utf-8", "; charset=UTF-8", "max-age=", "; includeSubDomains", "no-cache",
	"no-store", "private", "must-revalidate",

	"Mon, ", "Tue, ", "Wed, ", "Thu, ", "Fri, ", "Sat, ", "Sun, ", " GMT",
	" Jan ", " Feb ", " Mar ", " Apr ", " May ", " Jun ", " Jul ", " Aug ", " Sep ", " Oct ", " Nov ", " Dec ",
}

// name is a Header message up to the length of its value.
func name(text string) string { return "\x0a" + lengthOf(text) + text + "\x12" }

// header is a whole Header message, as a field of a request or a response.
func header(headerName, value string) string {
	message := name(headerName) + lengthOf(value) + value
	return "\x12" + lengthOf(message) + message
}

func lengthOf(text string) string { return string([]byte{byte(len(text))}) }

// wordsByStart has the indexes of the words that begin with two bytes, longest first. Other starts share their hashes.
var wordsByStart = func() (table [1 << 10][]uint8) {
	for i, word := range words {
		slot := &table[hashStart(word[0], word[1])]
		*slot = append(*slot, uint8(i))
		slices.SortFunc(*slot, func(a, b uint8) int { return cmp.Compare(len(words[b]), len(words[a])) })
	}
	return table
}()

func hashStart(first, second byte) int { return (int(first)*37 + int(second)) % (1 << 10) }

// longestWord finds the word that text begins with. The length is 0 if there is none.
func longestWord(text []byte) (code byte, length int) {
	if len(text) < minWord {
		return 0, 0
	}
	for _, i := range wordsByStart[hashStart(text[0], text[1])] {
		if hasPrefix(text, words[i]) {
			return byte(firstWord) + i, len(words[i])
		}
	}
	return 0, 0
}
