"""The providers of detect-secrets (Apache-2.0). Written by scripts/generate.py."""

PREFIXES = {
    "GitHub token": r"(?:ghp|gho|ghu|ghs|ghr)_",
    "GitLab token": r"(?:glpat|gldt|glft|glsoat|glrt)-|GR1348941|glcbt-|glimt-|glptt-|glagent-|gloas-",
    "PyPI token": r"pypi-AgEIcHlwaS5vcmc|pypi-AgENdGVzdC5weXBpLm9yZw",
    "SendGrid key": r"SG\.",
    "Slack token": r"xox(?:a|b|p|o|s|r)-",
    "Square OAuth Secret": r"sq0csp-",
    "Stripe key": r"(?:r|s)k_live_",
}
SHAPES = {
    "AWS key": r"\b(?:A3T[A-Z0-9]|ABIA|ACCA|AKIA|ASIA)[0-9A-Z]{16}\b",
    "Artifactory Credentials": r"\bAKC[a-zA-Z0-9]{10,}\b|\bAP[\dABCDEF][a-zA-Z0-9]{8,}\b",
    "Discord Bot Token": r"\b[MNO][a-zA-Z\d_-]{23,25}\.[a-zA-Z\d_-]{6}\.[a-zA-Z\d_-]{27}",
    "Mailchimp Access Key": r"\b[0-9a-z]{32}-us[0-9]{1,2}\b",
    "Twilio API Key": r"\bAC[a-z0-9]{32}\b|\bSK[a-z0-9]{32}\b",
}
#: Shapes that a word or a checksum can have too.
VAGUE = ["Artifactory Credentials", "Discord Bot Token", "Mailchimp Access Key", "Twilio API Key"]
