package source

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"

	"github.com/vetgate/vetgate/scan/fact"
)

// decipher reads Fernet(key).decrypt(token) where both are written out, so the cipher only hides the text.
// It returns nil for any other call.
func (in *interpreter) decipher(c *call) *value {
	if c.receiver == nil || c.receiver.madeBy == nil || c.name != "decrypt" {
		return nil
	}
	key, _ := c.receiver.madeBy.arg(0).known()
	token, _ := c.arg(0).known()
	plain, ok := openFernet(key, token)
	if !ok {
		return nil
	}
	in.steps += len(plain) / 64
	return textValue(plain, []*fact.Origin{{Kind: fact.Decoded, At: c.span(), Detail: plain}})
}

// openFernet deciphers a token, without checking its signature.
func openFernet(encodedKey, encodedToken string) (plain string, ok bool) {
	const version, header, signature, block = 0x80, 9, 32, aes.BlockSize
	key, err := base64.URLEncoding.DecodeString(encodedKey)
	if err != nil || len(key) != 2*block {
		return "", false
	}
	token, err := base64.URLEncoding.DecodeString(encodedToken)
	size := len(token) - header - block - signature
	if err != nil || size < block || size%block != 0 || token[0] != version {
		return "", false
	}
	secret, err := aes.NewCipher(key[block:])
	if err != nil {
		return "", false
	}
	vector, body := token[header:][:block], token[header+block:][:size]
	cipher.NewCBCDecrypter(secret, vector).CryptBlocks(body, body)
	padding := int(body[size-1])
	if padding == 0 || padding > block {
		return "", false
	}
	return string(body[:size-padding]), true
}
