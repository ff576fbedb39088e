"""Word lists for comparing statements. Within a list, `/` joins the words of one group."""

#: Words that change no fact.
FILLER = (
    "otherwise about roughly approximately around "
    "a an the this that these those it its is are be been being am do does did to of for in on at by with "
    "from into as and or but so then than we our us you your i my me they their them he his she her there "
    "here will would shall should must always ever just also very really please simply only all any each "
    "every some have has had get gets got make sure ensure remember note important need needs needed can "
    "could may which who when whenever while if because since via through s t ll re ve d m now currently "
    "still directly generally usually typically basically actually strictly first one ones"
)
FILLER_ZH = (
    "然后 否则 不然 做 大约 大概 约 左右 "
    "的 地 得 了 着 过 是 为 在 于 都 均 也 还 就 才 要 需 须 应 该 会 请 把 将 被 对 给 和 与 及 或 并 而 "
    "且 则 时 里 中 上 个 这 那 其 之 来 去 呢 吧 啊 很 更 较 最 先 再 只 仅 由 从 以 我 你 他 她 们 每 次 "
    "所 一 必须 需要 应该 应当 务必 一定 总是 始终 一律 统一 全部 所有 进行 可以 能够 目前 现在 当前 已经 "
    "记得 注意 直接 我们 时候 每次 通过 比较 非常 任何 永远 一直 的话 尽量 通常 一般"
)
NEGATIONS = "not no never none nor cannot cant dont doesnt isnt arent wont mustnt shouldnt avoid without stop"
NEGATIONS_ZH = (
    "不 别 勿 没 未 无 不要 不能 不得 不可 不许 不准 不再 不用 不必 无需 无须 没有 切勿 绝不 避免 不应 不是 "
    "不会"
)
#: What follows one of these is the choice that was turned down.
REJECTIONS = "instead rather over 而非 而不是"

#: The first word of each group stands for the rest.
SYNONYMS = (
    "dict/dictionary func/function param/parameter/argument/arg license/licence img/image/picture "
    "use/using/utilize/employ/rely/adopt prefer/like/want/favor/favour/preference/love/enjoy "
    "run/execute/invoke/ran/trigger short/concise/brief/terse/succinct answer/reply/response/respond "
    "repo/repository/codebase db/database config/configuration/configure/setting prod/production "
    "dev/development doc/documentation/document dep/dependency pkg/package env/environment var/variable "
    "dir/directory/folder app/application auth/authentication msg/message lib/library info/information "
    "postgres/postgresql/pg k8s/kubernetes js/javascript ts/typescript py/python pr/mr "
    "store/keep/kept/save/live/locate/reside/stay/sit/place/put/held/hold delete/remove/drop/erase/purge "
    "create/generate/produce change/modify/edit/alter/update/touch start/begin/launch/boot "
    "check/verify/validate/confirm fix/repair/resolve/correct error/failure/fail/break/broken "
    "before/prior/ahead/preceding after/following/once fast/quick/rapid big/large/huge small/tiny/little "
    "deploy/deployment/ship/rollout release/publish send/sent/post/deliver show/display/print "
    "write/written/wrote/author build/built/compile pick/choose/chose/chosen/select/decide "
    "require/mandatory/necessary/compulsory allow/permit/ok/okay/fine/acceptable enable/activate "
    "night/nightly/overnight day/daily week/weekly month/monthly hour/hourly/hr/h minute/min second/sec "
    "manual/manually/hand auto/automatic/automatically/automate max/maximum/most/cap/limit "
    "happen/occur/go/goes/take approve/approval/signoff review/reviewer own/owner/responsible/maintain "
    "call/name install/installation/installing indent/indentation test/testing/suite "
    "finish/complete/done ask/request/consult tell/inform/notify bug/defect issue/problem "
    "contain/include expire/expiry/expiration rotate/rotation migrate/migration "
    "whole/entire/full main/primary help/assist explain/explanation/describe"
)
SYNONYMS_ZH = (
    "用/使用/采用/选用/利用/改用/走 喜欢/偏好/偏爱/倾向/喜爱/希望/习惯/爱 跑/运行/执行 "
    "简洁/简短/精简/简练/简明 回答/回复/答复/回应 仓库/代码库 前/之前/以前 后/之后/以后 "
    "放/存放/保存/存储/储存/位于/放置/存 删/删除/移除/清除/清理 改/修改/更改/改动/变更/编辑 "
    "建/创建/新建/生成 启动/开始 检查/校验/验证/确认 修复/解决 错误/报错/出错/失败 部署/上线 发布/发版 "
    "发/发送 显示/展示 写/写入/编写/书写/撰写 构建/编译/打包 目录/文件夹 配置/设置/设定/设 "
    "中文/汉语 英文/英语 "
    "晚/晚上/夜里/夜间/夜 天/每天/每日/日 周/每周/星期/礼拜 手动/手工/人工 装/安装 审核/审查/评审/审批 "
    "生产/线上/正式 文档/说明 负责/维护 允许/准许/许可 开启/启用/打开 最多/最大/上限/至多 问题/故障 "
    "依赖/依赖包 带/带上/加上/携带"
)
#: Each word means the opposite of the one after the colon.
OPPOSITES = (
    "disable:enable deactivate:enable off:enable forbid:allow forbidden:allow prohibit:allow ban:allow "
    "disallow:allow deny:allow optional:require unnecessary:require dislike:prefer hate:prefer false:true "
    "exclude:contain unsupported:support unsafe:safe unavailable:available skip:run insensitive:sensitive "
    "关闭:开启 禁用:开启 停用:开启 讨厌:喜欢 可选:必填 跳过:跑"
)
#: These forbid, and name no verb of their own.
PROHIBITIONS_ZH = "禁止 严禁"

#: One thing is rarely two of a group at once.
CHOICES = (
    "january/february/march/april/june/july/august/september/october/november/december "
    "npm/pnpm/yarn/bun pip/uv/poetry/conda/pipenv/pdm maven/gradle tab/space "
    "postgres/mysql/sqlite/mongodb/mariadb/oracle main/master/develop/trunk/release/dev "
    "jest/vitest/mocha/ava pytest/unittest/nose playwright/cypress/selenium react/vue/angular/svelte/solid "
    "django/flask/fastapi webpack/vite/rollup/esbuild/parcel black/ruff/yapf/autopep8 prettier/biome "
    "eslint/biome/oxlint aws/gcp/azure/vercel/netlify/heroku/cloudflare/fly/render docker/podman "
    "jenkins/circleci/travis/buildkite/github/gitlab/bitbucket jira/linear/trello/asana "
    "slack/teams/discord/email vim/neovim/emacs/vscode/zed/cursor/intellij bash/zsh/fish/powershell "
    "dark/light rest/graphql/grpc json/yaml/toml/xml/csv redis/memcached "
    "kafka/rocketmq/pulsar/rabbitmq/sqs/nats nginx/apache/caddy/traefik terraform/pulumi rebase/merge/squash "
    "single/double camelcase/snake_case/kebab-case/pascalcase mit/apache/gpl/bsd utc/local "
    "english/chinese/japanese/german/french/spanish/korean "
    "python/go/rust/java/typescript/javascript/ruby/kotlin/ts/js/py "
    "monday/tuesday/wednesday/thursday/friday/saturday/sunday day/week/month/hour/quarter/year/night "
    "short/detail/verbose/long public/private sync/async manual/auto lf/crlf "
    "prisma/drizzle/typeorm/sequelize debug/info/warn/warning/error yes/no 中文/英文/日文 深色/浅色 "
    "简洁/详细 空格/制表符/tab 手动/自动 单引号/双引号 周一/周二/周三/周四/周五/周六/周日 天/周/月/小时 "
    "阿里云/腾讯云/华为云/aws 飞书/钉钉/企业微信 公开/私有 同步/异步"
)
#: Statements that differ in two words of a group are about different things.
CONTRASTS = (
    "prod/staging/dev/test/local/qa/sandbox/preview frontend/backend/mobile/web/desktop client/server "
    "read/write ios/android/windows/linux/macos/mac before/after min/max/minimum input/output "
    "upload/download import/export unit/integration/e2e old/new source/target request/answer "
    "create/delete/change start/end success/error left/right top/bottom internal/external push/pull "
    "login/logout encode/decode 生产/测试/开发/预发/本地 前端/后端 客户端/服务端 前/后 读/写 输入/输出 "
    "上传/下载 导入/导出 新/旧"
)
NUMBERS = (
    "two:2 three:3 four:4 five:5 six:6 seven:7 eight:8 nine:9 ten:10 twelve:12 twenty:20 thirty:30 twice:2 "
    "两:2 二:2 三:3 四:4 五:5 六:6 七:7 八:8 九:9 十:10"
)
#: Chinese words that are kept whole, because one of their characters would count as something else.
WORDS_ZH = (
    "用户 不同 不过 不仅 未来 无论 无线 别名 区别 级别 分别 特别 类别 识别 时间 时区 超时 地址 会议 会话 "
    "对象 请求 响应 过期 应用 中间 上游 下游 分支 端口 版本 默认 支持 包含 第 要求 达到 日志 内存"
)
#: The lists by whose words Chinese text is split.
WITH_CHINESE = (
    FILLER_ZH,
    NEGATIONS_ZH,
    REJECTIONS,
    SYNONYMS_ZH,
    OPPOSITES,
    PROHIBITIONS_ZH,
    CHOICES,
    CONTRASTS,
    NUMBERS,
    WORDS_ZH,
)
