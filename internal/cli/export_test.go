package cli

// LongestInBackground lets a test come to the limit.
var LongestInBackground = &longestInBackground
