package registrytest

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
)

const subjectNotFound, versionNotFound, schemaNotFound, invalidSchema = 40401, 40402, 40403, 42201

type registered struct {
	Schema  `json:",inline"`
	ID      int    `json:"id"`
	GUID    string `json:"guid"`
	Subject string `json:"subject,omitempty"`
	Version int    `json:"version,omitzero"`
}

func (r *Registry) routes() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /schemas/types", func(w http.ResponseWriter, _ *http.Request) { respond(w, []string{"JSON", "PROTOBUF", "AVRO"}) })
	mux.HandleFunc("GET /schemas/ids/{id}", func(w http.ResponseWriter, request *http.Request) {
		id, _ := strconv.Atoi(request.PathValue("id"))
		r.show(w, id, "")
	})
	mux.HandleFunc("GET /schemas/ids/{id}/subjects", r.listSubjects)
	mux.HandleFunc("GET /subjects", func(w http.ResponseWriter, _ *http.Request) { respond(w, slices.Collect(maps.Keys(r.subjects))) })
	mux.HandleFunc("GET /contexts", func(w http.ResponseWriter, _ *http.Request) { respond(w, []string{"."}) })
	mux.HandleFunc("GET /schemas/guids/{guid}", r.showGUID)
	mux.HandleFunc("GET /subjects/{subject}/versions/{version}", r.showVersion)
	mux.HandleFunc("POST /subjects/{subject}/versions", r.posted(r.register))
	mux.HandleFunc("POST /subjects/{subject}", r.posted(func(_ string, s Schema) int { return r.idOf(s) }))
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { refuse(w, http.StatusNotFound, http.StatusNotFound) })
	return mux
}

func (r *Registry) show(w http.ResponseWriter, id int, subject string) {
	version := 1 + slices.Index(r.subjects[subject], id)
	if id < 1 || id > len(r.schemas) || subject != "" && version == 0 {
		refuse(w, http.StatusNotFound, schemaNotFound)
		return
	}
	respond(w, registered{r.schemas[id-1], id, guidText(id), subject, version})
}

func (r *Registry) showGUID(w http.ResponseWriter, request *http.Request) {
	id := len(r.schemas)
	for id > 0 && guidText(id) != request.PathValue("guid") {
		id--
	}
	r.show(w, id, "")
}

func (r *Registry) showVersion(w http.ResponseWriter, request *http.Request) {
	subject := request.PathValue("subject")
	ids := r.subjects[subject]
	version, err := strconv.Atoi(request.PathValue("version"))
	if err != nil || version == -1 {
		version = len(ids)
	}
	switch {
	case len(ids) == 0:
		refuse(w, http.StatusNotFound, subjectNotFound)
	case version < 1 || version > len(ids):
		refuse(w, http.StatusNotFound, versionNotFound)
	default:
		r.show(w, ids[version-1], subject)
	}
}

func (r *Registry) listSubjects(w http.ResponseWriter, request *http.Request) {
	id, _ := strconv.Atoi(request.PathValue("id"))
	var subjects []string
	for subject, ids := range r.subjects {
		if slices.Contains(ids, id) {
			subjects = append(subjects, subject)
		}
	}
	respond(w, subjects)
}

func (r *Registry) posted(idOf func(subject string, s Schema) int) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		var s Schema
		if json.UnmarshalRead(request.Body, &s) != nil || s.Text == "" {
			refuse(w, http.StatusUnprocessableEntity, invalidSchema)
			return
		}
		r.show(w, idOf(request.PathValue("subject"), s), request.PathValue("subject"))
	}
}

func guidText(id int) string {
	hex := fmt.Sprintf("%x", GUID(id))
	return hex[:8] + "-" + hex[8:12] + "-" + hex[12:16] + "-" + hex[16:20] + "-" + hex[20:]
}

func respond[T any](w http.ResponseWriter, body T) {
	w.Header().Set("Content-Type", "application/vnd.schemaregistry.v1+json")
	_ = json.MarshalWrite(w, body) // The client has gone.
}

func refuse(w http.ResponseWriter, status, code int) {
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"error_code":%d,"message":%q}`, code, http.StatusText(status))
}
