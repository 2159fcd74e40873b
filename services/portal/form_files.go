package portal

import (
	"bytes"
	"io"
	"mime/multipart"
	"unicode/utf8"

	"github.com/hookferry/hookferry/services/internal/web"
)

const notPEM = "That file is not PEM, which is plain text with a -----BEGIN line. " +
	"Convert a .p12 or .pfx file with openssl pkcs12 -nodes -in FILE, or a .der file with openssl x509 -inform der -in FILE."

// pemFields can be filled from a file, in a field of the same name with _file.
var pemFields = []string{"tls_client_certificate", "tls_client_key", "tls_ca"}

// postedSettings is the posted form, with each uploaded file's text in its field. A browser cannot be given a file back, but text it can.
func (req *request) postedSettings() form {
	f := postedForm(req.r.PostForm)
	if req.r.MultipartForm == nil || !appliesTo(f.Kind(), "tls") {
		return f
	}
	for _, name := range pemFields {
		for _, upload := range req.r.MultipartForm.File[name+"_file"] {
			if text, isText := readText(upload); isText {
				f.Values[name] = text
			} else {
				f.refusedFiles = append(f.refusedFiles, name)
			}
		}
	}
	return f
}

func readText(upload *multipart.FileHeader) (text string, isText bool) {
	file, err := upload.Open()
	if err != nil {
		return "", false
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	// Some Windows editors start a file with a byte order mark.
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	return string(content), err == nil && utf8.Valid(content) && len(content) > 0 && bytes.IndexByte(content, 0) < 0
}

func (f form) fileMistakes() web.Mistakes {
	found := web.Mistakes{}
	for _, field := range f.refusedFiles {
		found[field] = notPEM
	}
	return found
}
