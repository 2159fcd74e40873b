// Command receiver takes webhooks that are signed with WEBHOOK_SECRET.
package main

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

const tolerance, maxBody = 5 * time.Minute, 2 << 20

var secret = os.Getenv("WEBHOOK_SECRET")

func timestamped(header http.Header, body []byte) bool {
	// The prefix is your profile's.
	t, signatures, _ := strings.Cut(strings.TrimPrefix(header.Get("X-Localoy-Signature"), "t="), ",")
	expected := hex.EncodeToString(sign([]byte(secret), t+"."+string(body)))
	return recent(t) && anyEqual(strings.Split(signatures, ","), "v1="+expected)
}

func standard(header http.Header, body []byte) bool {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	t := header.Get("Webhook-Timestamp")
	expected := base64.StdEncoding.EncodeToString(sign(key, header.Get("Webhook-Id")+"."+t+"."+string(body)))
	return err == nil && recent(t) && anyEqual(strings.Fields(header.Get("Webhook-Signature")), "v1,"+expected)
}

func sign(key []byte, text string) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

func recent(t string) bool {
	seconds, err := strconv.ParseInt(t, 10, 64)
	return err == nil && time.Since(time.Unix(seconds, 0)).Abs() <= tolerance
}

func anyEqual(offered []string, expected string) bool {
	return slices.ContainsFunc(offered, func(one string) bool { return hmac.Equal([]byte(one), []byte(expected)) })
}

func receive(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	switch {
	case err != nil:
		w.WriteHeader(http.StatusRequestEntityTooLarge)
	case timestamped(r.Header, body) || standard(r.Header, body):
		fmt.Println("received", string(body)) // Store it here, before you answer.
		w.WriteHeader(http.StatusNoContent)
	default:
		w.WriteHeader(http.StatusUnauthorized)
	}
}

func main() {
	if secret == "" {
		log.Fatal("set WEBHOOK_SECRET")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+cmp.Or(os.Getenv("PORT"), "3000"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("listening at http://%s\n", listener.Addr())
	log.Fatal(http.Serve(listener, http.HandlerFunc(receive)))
}
