package httpapi

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"

	"github.com/vetgate/vetgate/internal/worker"
)

// uploadFile is the only path that a scan is given, so no message can tell where
// uploads are kept, and no client can choose a name that a waiver matches. The
// ending says only that it is an archive: its content says of which kind.
const uploadFile = "upload.zip"

func (s *Server) readScan(in *body) (order, error) {
	mediaType := mediaTypeOf(in.request)
	if mediaType == typeJSON {
		return readTarget(in)
	}
	in.limit = s.MaxUpload
	if mediaType == "multipart/form-data" {
		return readForm(in)
	}
	buffered := bufio.NewReader(in)
	first, err := buffered.Peek(1)
	switch {
	case errors.Is(err, io.EOF):
		return order{}, problemf(http.StatusBadRequest, `the body is empty; send an archive, or {"target": "npm:NAME"}`)
	case err != nil:
		return order{}, err
	case first[0] == '{' && isUnstated(mediaType):
		in.limit = largestJSON
		return readTarget(buffered)
	}
	return save(buffered, "")
}

// readForm takes the one file of a form, under whatever field name.
func readForm(in *body) (o order, err error) {
	_, parameters, _ := mime.ParseMediaType(in.request.Header.Get("Content-Type"))
	form := multipart.NewReader(in, parameters["boundary"])
	for err == nil {
		var part *multipart.Part
		switch part, err = form.NextPart(); {
		case err != nil, part.FileName() == "":
		case o.Dir != "":
			err = problemf(http.StatusBadRequest, "more than one file was sent; send each by itself")
		default:
			o, err = save(part, part.FileName())
		}
	}
	_, isProblem := errors.AsType[*problem](err)
	_, isOurs := errors.AsType[*fs.PathError](err)
	switch {
	case isProblem || isOurs:
	case err != io.EOF || o.Dir == "": //nolint:errorlint // a form that is cut short wraps io.EOF
		err = problemf(http.StatusBadRequest, "the form is malformed, or holds no file")
	default: // A client that hangs up is noticed only once its body has been read to the end.
		_, err = io.Copy(io.Discard, in)
	}
	return o, err
}

// save streams an archive into a folder that only this user can read.
func save(archive io.Reader, name string) (o order, err error) {
	o = order{worker.Scan(uploadFile, false), cmp.Or(name, "upload")}
	if o.Dir, err = os.MkdirTemp("", "vetgate-upload-"); err != nil {
		return o, err
	}
	file, err := os.Create(filepath.Join(o.Dir, uploadFile))
	if err != nil {
		return o, err
	}
	_, err = io.Copy(file, archive)
	return o, errors.Join(err, file.Close())
}
