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
	"strings"

	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/worker"
)

// uploadFile is the path that a scan is given for an archive, so no message can tell where
// uploads are kept, and no client can choose a name that a waiver matches. The
// ending says only that it is an archive: its content says of which kind.
const uploadFile = "upload.zip"

func (s *Server) readScan(in *body) (order, error) {
	mediaType := mediaTypeOf(in.request)
	if mediaType == typeJSON {
		return s.readTarget(in)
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
		return s.readTarget(buffered)
	}
	return save(buffered, "", strings.HasPrefix(mediaType, "text/"))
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
			o, err = save(part, part.FileName(), target.IsText(part.FileName()))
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

// save streams an upload into a folder that only this user can read. One that may be text is named by its opening.
func save(upload io.Reader, name string, mayBeText bool) (o order, err error) {
	const opening = 256 << 10
	saved := uploadFile
	if mayBeText {
		buffered := bufio.NewReaderSize(upload, opening)
		head, err := buffered.Peek(opening)
		if err != nil && err != io.EOF { //nolint:errorlint // a form that is cut short wraps io.EOF
			return o, err
		}
		if saved, err = target.NameFor(head); err != nil {
			return o, problemf(http.StatusBadRequest, "the file cannot be vetted, since %v", err)
		}
		upload = buffered
	}
	o = order{worker.Scan(saved, false), cmp.Or(name, "upload")}
	if o.Dir, err = os.MkdirTemp("", "vetgate-upload-"); err != nil {
		return o, err
	}
	saved = filepath.Join(o.Dir, saved)
	if err := os.MkdirAll(filepath.Dir(saved), 0o700); err != nil {
		return o, err
	}
	file, err := os.Create(saved)
	if err != nil {
		return o, err
	}
	_, err = io.Copy(file, upload)
	return o, errors.Join(err, file.Close())
}
