# Prints the environment as marks: NAME=VALUE and a comma for each variable, percent-encoded.
# Each mark is one short write, so that a background job's output cannot land inside it.

function mark(text) {
  printf "\033]133;pty=%s;%s\007", nonce, text
  fflush()
}

BEGIN {
  getline nonce
  for (name in ENVIRON) {
    text = name "=" ENVIRON[name]
    gsub(/%/, "%25", text)
    gsub(/,/, "%2C", text)
    gsub(/\007/, "%07", text)
    gsub(/\n/, "%0A", text)
    text = text ","
    for (at = 1; at <= length(text); at += 200) mark("V;" substr(text, at, 200))
  }
  mark("V")
}
