"""What each detector needs to see before it is worth running, as RE2 patterns. Keys are module names."""

#: The opening of a provider's tokens. Longer prefixes stand before the shorter ones that they begin with.
PROVIDERS = {
    "Anthropic key": "sk-ant-",
    "OpenAI key": "sk-(?:proj|svcacct|admin)-",
    "OpenRouter key": "sk-or-",
    "API key": "sk-",
    "Stripe key": "[sr]k_(?:live|test|prod)_|whsec_",
    "GitHub token": "gh[pousr]_|github_pat_",
    "GitLab token": "gl(?:pat|dt|rt|ptt|cbt|ft|imt|oas|soat|agent)-|GR1348941",
    "Atlassian token": "ATATT3|ATCTT3|ATBB",
    "Slack token": r"xox[abeoprs]-|xoxe\.xox[bp]-|xapp-",
    "Google key": r"AIza|GOCSPX-|ya29\.|1//0",
    "Hugging Face token": "hf_|api_org_",
    "Groq key": "gsk_",
    "xAI key": "xai-",
    "Perplexity key": "pplx-",
    "Replicate token": "r8_",
    "NVIDIA key": "nvapi-",
    "Tavily key": "tvly-",
    "Pinecone key": "pcsk_",
    "LangSmith key": "lsv2_",
    "Bedrock key": "ABSK|bedrock-api-key-",
    "Alibaba Cloud key": "LTAI",
    "Tencent Cloud key": "AKID",
    "Volcengine key": "AKLT|AKTP",
    "Baidu Cloud key": "bce-v3/|ALTAK",
    "JD Cloud key": "JDC_",
    "DigitalOcean token": "do[opr]_v1_",
    "Databricks token": "dapi",
    "Fly.io token": "fm[12][ar]?_|fo1_",
    "Netlify token": "nfp_",
    "Supabase key": "sbp_|sb_secret_",
    "PlanetScale token": "pscale_",
    "Tailscale key": "tskey-",
    "Vault token": r"hv[sbr]\.",
    "Doppler token": r"dp\.(?:pt|st|sa|ct)\.(?:\w+\.)?",
    "1Password token": "ops_eyJ",
    "Pulumi token": "pul-",
    "Grafana token": "glsa_|glc_",
    "Sentry token": "sntry[su]_",
    "New Relic key": "NRAK-|NRII-",
    "SonarQube token": "sq[apu]_",
    "npm token": "npm_",
    "PyPI token": "pypi-",
    "RubyGems key": "rubygems_",
    "NuGet key": "oy2",
    "Docker token": "dckr_[op]at_",
    "SendGrid key": r"SG\.",
    "Brevo key": "xkeysib-",
    "Shopify token": "shp(?:at|ca|pa|ss)_",
    "Notion token": "ntn_",
    "Linear key": "lin_(?:api|oauth)_",
    "Figma token": "figd_",
    "Postman key": "PMAK-",
    "Mapbox token": r"sk\.eyJ",
    "Dropbox token": r"sl\.",
    "age key": "AGE-SECRET-KEY-",
}
#: Tokens that are known by their whole shape.
SHAPES = {
    "AWS key": r"\b(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b",
    "Telegram bot token": r"\d{6}:AA[\w-]{20}",
    "Azure client secret": r"\dQ~[\w.~-]{20}",
    "Zhipu key": r"\b[0-9a-f]{32}\.[A-Za-z0-9]{16}\b",
    "Airtable token": r"\bpat[A-Za-z0-9]{14}\.[0-9a-f]{8}",
    "DingTalk secret": r"\bSEC[0-9a-f]{24}",
    "ModelScope token": r"\bms-[0-9a-f]{8}-[0-9a-f]{4}-",
    "Terraform token": r"\.atlasv1\.[\w=-]{8}",
    "JSON web token": r"\beyJ[\w-]{8,}={0,2}\.[\w-]{2,}={0,2}\.[\w-]{8}",
}

#: In these languages memlint cannot tell a remark from a password that is a plain word.
FOREIGN_PASSWORD_WORD = (
    r"passwort|kennwort|mot de passe|contrase[ñn]a|\bsenha|wachtwoord|hasło|\bheslo|lösenord|passord"
    r"|adgangskode|salasana|şifre|kata sandi|mật khẩu|пароль|パスワード|비밀번호|पासवर्ड|كلمة المرور"
)
PASSWORD_WORD = rf"pass(?:word|wd|phrase|code)|pwd|密码|密碼|口令|{FOREIGN_PASSWORD_WORD}"
SHORT_PASSWORD_WORD = r"pword|pw|passw?|pswd?|p/w|psk|(?-i:mdp)"
KEY_WORD = r"key|token|secret|密钥|秘钥|密鑰|金鑰|私钥|令牌|凭证|凭据|授权码"
_WRAP = r"""[*_"'`\]]{0,3}"""

GATES = {
    "private_keys": (
        r"-{4,5} ?BEGIN [A-Z0-9 ]*PRIVATE KEY|Private-Lines: |LS0tLS1CRUdJTi|b3BlbnNzaC1rZXktdjE"
        r"|\bMII[\w+/]{3}IBA[AD]"
    ),
    "providers": rf"(?:\b|_)(?:{'|'.join(PROVIDERS.values())})[\w+/=-]{{12}}",
    "shapes": "|".join(SHAPES.values()),
    "library": (
        r"\b(?:AKC|AP[0-9A-F])[A-Za-z0-9]{8}|\b[MNO][\w-]{23,25}\.[\w-]{6}\.|-us\d\d?\b|\b(?:AC|SK)[a-z0-9]{32}"
        r"|sq0csp-"
    ),
    "urls": (
        r"://[^\s/@:]*:[^\s/][^\s@]*@|://[\w-]{20,}@|@(?:tcp|unix)\(|/(?i:(?:web)?hooks?|webhookb2)/|hooks\.\w+\.com/"
        r"|(?:alchemy\.com|infura\.io)/v\d/|ftqq\.com/|api\.day\.app/"
    ),
    "commands": (
        r"\s-(?:[pPawuU]|-user|-auth)[ =]?[^\s-]|\| *(?:sudo -\w*S|chpasswd|passwd)"
        r"|--password-stdin|\bhtpasswd "
        r"|(?i:identified (?:with \w+ )?by |requirepass |masterauth "
        r"|-(?:store|key)pass |-SecureString |\bsqlplus )"
        r"| pass:\S|\bAUTH \S|\bsecret set |\bnet user |(?i:auth=?|login)\([\"']"
    ),
    "passwords": (
        rf"(?i){PASSWORD_WORD}|(?:(?:\b|_)(?:{SHORT_PASSWORD_WORD}|pin(?: code|码)?)|(?-i:Pass)){_WRAP}"
        r"(?: ?[:=：是为]| is | +`?\S*[0-9])"
    ),
    "listed": (
        rf"(?i)(?:password|_pass|_pwd|secret)[\"']?\n +value:|(?:{PASSWORD_WORD})s?\**[:：]?\** *\n"
        r"|(?:api[ _-]?keys|tokens|secrets|密钥)\**[:：]?\** *\n"
        r"|(?:pass|seed |recovery )phrase\**[:：]|mnemonic\**[:：]|助记词\**[:：]"
    ),
    "rows": rf"(?i)[,\t](?:{PASSWORD_WORD})(?:[,\t]\w+)*\n",
    "logins": (
        rf"(?i)(?:\blog-?(?:in|on)|\bcred(?:ential)?s?|\baccount|(?:\b|_)auth|账号|帐号|账户|账密|登录){_WRAP}"
        r"(?:[^\n:：]{0,3}[:：=是为]| is | are | for | +\S+ ?/)"
        r"|\b(?:log|sign)(?:s|ged|ed)? ?(?:in|on)(?:to)? "
        r"|\b(?:admin|root)`?(?: / |[/:]\w*[!@#$%&*]|/(?-i:[A-Z][a-z]+)\d\d)"
        r"|[\w.+-]+@[\w.-]+`? / "
    ),
    "keys": (
        rf"(?i)(?:{KEY_WORD}|\b[as]k|\bsig(?:nature)?|\bauth|_auth|\bcookie|sessdata)(?:_[a-z0-9]+)?{_WRAP}"
        rf"(?: ?(?:[:=：是为>]|=>|:=)| is){_WRAP} *[\"'`“「*]{{0,3}}[!-~]{{8}}"
        rf"|\b(?:bearer|basic) [\w+/.~=-]{{12}}"
    ),
    "tables": rf"(?i)\|[^|\n]*(?:{PASSWORD_WORD}|{KEY_WORD}|\bpw\b)[^\n]*\n[ \t]*\|? *:?-+:? *\|",
    # Digits among letters, or capitals among small letters, as no word has them.
    "random_tokens": (
        r"[0-9][A-Za-z]+[0-9][\w+/-]{10}|[\w+/-]{10}[0-9][A-Za-z]+[0-9]"
        r"|[a-z][A-Z]+[a-z]?[0-9]?[A-Z]+[a-z0-9][a-z]?[A-Z]+[a-z0-9][a-z]?[A-Z]"
    ),
}
