package sqldb

import (
	"slices"

	"github.com/jackc/pgx/v5/pgtype"
)

// blobsCodec allocates the buffer for a whole bytea[] before encoding it. Growing the buffer on demand costs five times its size in copies
// and garbage.
type blobsCodec struct{ pgtype.Codec }

func presizeBlobs(types *pgtype.Map) {
	if blobs, ok := types.TypeForOID(pgtype.ByteaArrayOID); ok {
		types.RegisterType(&pgtype.Type{Name: blobs.Name, OID: blobs.OID, Codec: blobsCodec{blobs.Codec}})
	}
}

func (c blobsCodec) PlanEncode(types *pgtype.Map, oid uint32, format int16, value any) pgtype.EncodePlan {
	if blobs, ok := value.([][]byte); ok {
		return blobsPlan{c.Codec.PlanEncode(types, oid, format, pgtype.FlatArray[[]byte](blobs))}
	}
	return c.Codec.PlanEncode(types, oid, format, value)
}

type blobsPlan struct{ flat pgtype.EncodePlan }

func (p blobsPlan) Encode(value any, buffer []byte) ([]byte, error) {
	const headerBytes, lengthBytes = 20, 4
	blobs, _ := value.([][]byte)
	size := headerBytes
	for _, blob := range blobs {
		size += lengthBytes + len(blob)
	}
	return p.flat.Encode(pgtype.FlatArray[[]byte](blobs), slices.Grow(buffer, size))
}
