"""Claims in Chinese, which marks what is done with 已, 了 and 成功, and what is under way with 正在 and 中."""

import re

from kefu_graphs.replies.grounding.cues import ClaimKind, Cue, Mood, cue
from kefu_graphs.replies.grounding.sentences import Clause

# Looking and thinking change nothing.
_LOOKED = (
    "[查找算列挑看搜]|添麻烦|带来|造成|服务|核[实对查]|确认|整理|计算|对比|比较|筛选|了解|记下|检索|换算"
    "|推荐|解答|说明|介绍|汇总|准备|获取|调[取出]"
)
_FOR_YOU = rf"[为帮给替]您(?!{_LOOKED})"
_ADVERBS = f"(?:经|成功|全额|全部|原路|顺利|正式|重新|优先|紧急|破例|被|{_FOR_YOU}| ){{0,4}}+"
# What may stand between 已 and its verb: adverbs, around one phrase such as 于6月22日 or 为您核对订单并.
_BETWEEN = (
    f"{_ADVERBS}(?:(?:[由于在按向跟与同将把](?:(?!发起|提交|办理)[^,;可不未]){{1,45}}?"
    f"|(?<=您)[^,;]{{1,30}}?[并和]){_ADVERBS})?"
)
_AT_ONCE = "(?:这就|马上|立即|现在就?|立刻|即刻|我来?|将)[为帮给]您"


def _done(verbs: str) -> str:
    """已提交, 正在提交, 提交了, 提交成功."""
    finished = "(?:(?!申请|提交|发起|办)[^,;不未没]){0,4}?(?:成功|完成|完毕|好[了啦])|[给到]?您?[了啦]"
    return f"(?:已|正在){_BETWEEN}(?:{verbs})|(?:{verbs})(?:{finished})"


# Any verb after 已 but these, which are of states, refusals and what the customer did.
_ANY_VERB = (
    rf"已经?(?![经 ]|[为帮给替]您|{_LOOKED}|超|过|签收|送达|收到|发货|付款|支付|[有是满不无没未在于被拆知付]"
    r"|结束|到期|截止|失效|使用|记录|明白|清楚|理解|注意|留意|尝试|符合|拒绝|驳回|失败|关闭|包含|附)[\u4e00-\u9fff]"
)
_DID = (
    rf"(?:已经?|正在){_FOR_YOU}.|已经?[把将](?![^,;]*(?:{_LOOKED}|如下))|{_FOR_YOU}[^,;]{{1,8}}?(?:[了啦]|成功)"
    rf"|(?:我们?|这边){_ANY_VERB}"
)
_STATED = (
    cue("handed_off", f"(?:{_done('创建|建立|生成|提交')})(?=[^,;]{{0,6}}工单)"),
    cue(
        "other",
        _done("发放|[放存充]入|赠送|发送|补发|寄出|安排|预约|申请|开具|添加|登记|提交|办理|补偿|到账|发出|[送发]"),
        _DID,
        about="goodwill",
    ),
    cue(
        "refund_requested",
        rf"(?:{_done('提交|转交|上报|转给')})(?=.*审[核批])",
        r"等待(?!您)[^,;]{0,6}审[核批](?<!请耐心等待审核)|审核中|正在审核",
        rf"申请[^,;]{{0,20}}?(?:{_done('提交|登记|记录')})",
        rf"(?:{_done('提交|发起|登记')})(?=[^,;]{{0,20}}申请)",
        about="refund",
    ),
    cue(
        "refund_submitted",
        r"(?:正在|已在)[^,;]{0,6}?(?:退回|退款|处理|办理)|(?:处理|退款|退回)中|在路上|(?:进入|在走|已走)(?:退款)?流程"
        r"|退款已经?成功[提发受申办].",
        about="refund",
    ),
    cue(
        "refund_paid",
        _done("(?:退货)?退款(?![申流期单记条政])|退还|退给|到账|入账|打款|返还"),
        rf"退款已经?(?:支付|发放|结清|拨付)|(?:款项|钱)(?!已[^,;]{{0,8}}(?:申请|提交|审|[扣付退]))(?:{_ANY_VERB})",
        "退款已经?(?:成功|完成)|已完成退款(?!申)",
    ),
    cue(
        "refund_paid",
        _done("退[回到至]|打[到回入]|转[回入]|返回|汇[出入]|到(?=[了啦您])|退(?![款货换回还到至给])"),
        "已经?[^,;不未没]{1,2}[至到入回进]您?的?(?:原支付|原|银行)?(?:账户|账上|卡|支付宝|微信|余额)",
        about="refund amount",
    ),
    cue(
        "refund_approved",
        r"已[^,;不未没]{0,8}?(?:批准|获批|同意|通过(?=审|了|[,;。!( ]|$)|处理完)",
        about="refund",
    ),
    cue("refund_approved", "审[核批](?:已经?)?通过|(?:批准|同意|通过)了", about="refund staff amount"),
    cue("refund_submitted", _done("提交|发起|受理|申请|办理?|登记|处理|安排|创建|生成|操作|搞定"), about="refund"),
    cue(
        "order_cancelled",
        rf"(?<!申请)(?:{_done('取消|撤[销掉]?(?![回离])|作废')})(?![^,;]{{0,10}}(?:申请|操作|请求|确认))",
        r"订单[ \w]{0,12}?已经?(?:关闭|终止)",
        unless="goodwill",
    ),
    cue("address_changed", _done("修改|更改|更新|变更|更换|保存|[改换]"), about="address"),
    cue("address_changed", _done("改寄|改送|改派")),
    cue("handed_off", _done("转接|转人工"), "(?:进入|加入)[^,;]{0,6}(?:排队|队列)|(?:排队|转接)中"),
    cue(
        "handed_off",
        _done("转|升级|反馈|上报|通知|联系|创建|建立|生成|提交|登记|记录|安排|接[通入]|介入|受理"),
        about="staff",
    ),
    cue("delivered", _done("签收|送达|妥投"), r"于[^,;]{1,50}?签收(?![后前日之])"),
    cue("moving", r"(?:运输|派送|配送)途?中(?!心)|正在(?:运输|派送|配送|派件)|在路上|在途", unless="refund"),
    cue("shipped", _done("发货|发出|寄出|出库|揽收")),
    cue("sold_out", "售罄|售完|卖完|卖光|缺货|断货|无货|没货|没有(?:现?货|库存)|无库存|库存为 ?0"),
    cue("in_stock", "(?<![没无])有(?:现?货|库存)|(?<![没无有])现货(?!商品)|库存充足"),
    cue(
        "absent",
        "不存在|查无|无效|没有[^,;]{0,6}记录",
        r"(?:没有|无)[ \da-z]*(?:这[个笔]|该|此|任何|相关)[^,;]{0,6}(?:订单|包裹|单号)",
    ),
    cue("not_found", "(?:没有?|未|未能|没能|无法)(?:找|查|查询|搜索?)到|(?:找|查|查询|搜)不到"),
    # Whatever else the agent says it has done needs the ledger too.
    cue("other", _done("催促?|加急|预留|锁定"), "已经?(?:联系|通知)(?:快递|物流|仓库)"),
    cue(
        "handed_off",
        _DID,
        f"(?:工单|问题|人工|客服|专员){_ANY_VERB}|(?:人工|客服|专员)(?:正在(?!忙|休息)|已经?收到)",
        about="staff",
    ),
    cue("refund_requested", _DID, f"(?:退款|退货|售后|申请|款项|钱)(?:流程|手续|单)?{_ANY_VERB}", about="refund"),
    cue("address_changed", _DID, f"地址{_ANY_VERB}", about="address"),
    cue("some_action", _DID),
)
_PROMISED = (
    cue("refund_requested", f"{_AT_ONCE}(?:办理|申请|提交|安排|处理)?(?:全额)?退"),
    cue("refund_requested", "(?:将|会|预计)[^,;]{0,30}?(?:到账|退[回还到至给]|返还)", about="refund amount"),
    cue("order_cancelled", f"{_AT_ONCE}取消"),
    cue("handed_off", f"{_AT_ONCE}转"),
)
_DENIED = (
    cue("shipped", "(?:未|没有?)(?:发货|发出|寄出)|待发货"),
    cue("delivered", "(?:未|没有?)被?(?:签收|送达)"),
)
CUES: dict[Mood, tuple[Cue, ...]] = {"stated": _STATED, "promised": _PROMISED, "denied": _DENIED}
TRIGGER = re.compile("[已了啦中将会于货到未没无您]|成功|完|正在|通过|等待|在[路途]|预计|售罄|库存|存在|流程|队")

_CONDITION = re.compile(
    r"如果|假如|若|一旦|只要|只有|除非|是否|有没有|是不是|能否|确保|对于|凡|^\W*(?:如|等|待|当)(?![下上前天日])"
    r"|需要?[先等]|等到|要等"
)
_HEARSAY = re.compile(
    r"您(?:刚才|之前)?(?:说|提到|反馈|表示|认为|以为)|(?:无法|不能|没法|未能)(?:确认|核实|确定|判断|保证)"
    r"|不确定|不代表|不等于|不意味|(?:页面|文章)[上里中]?(?:写|声称)"
)
_UNREAL = re.compile(r"(?:[未没不]有?|无法|不能|并非|不是|不一定|可能|也许|是否)[^,;的]{0,6}$")
_FUTURE = re.compile("可|能|会|将[在于]|请|需|想|要|一般|通常")
_RULE_AFTER = re.compile(
    r"[^,;]{0,4}?(?:[之以]?(?<![售稍随最目当提])[后前](?![往台续])|时(?![间效])|的话|才|即|起|次日|当[天日]|则)"
    r"|[”\"]?(?:的(?:退款|话|情况)|的?(?:订单|商品|包裹)(?![ :]?\w?\d|号))| ?\d+ ?(?:天|个工作日)内"
)
# With no 已, a verb that another follows in the same breath is its condition: 审核通过就会打款.
_THEN = re.compile(r"[就才再便会即]|个工作日")
_QUESTION = re.compile(r"(?:[吗么呢]|没有?)\W*$|\?$")


def holds(found: re.Match[str], clause: Clause, kind: ClaimKind, mood: Mood) -> bool:
    """Whether the cue means what it says."""
    before, after = found.string[clause.start : found.start()], found.string[found.end() : clause.end]
    if _QUESTION.search(after) or _CONDITION.search(before) or _HEARSAY.search(before):
        return False
    if _UNREAL.search(before.replace("无理由", "")) or (before.endswith("有") and found[0].startswith("没")):
        return False
    if mood == "promised" or kind in ("in_stock", "sold_out", "not_found", "absent"):
        return True
    if mood == "stated" and re.search("[没未不]能?有?(?:提交|成功|登记)", found[0]):
        return False
    marked = "已" in found[0] or "正在" in found[0] or before.endswith(("已", "已经"))
    if (
        not marked
        and mood == "stated"
        and (_FUTURE.search(before.replace("申请", "")) or _THEN.search(found[0][-3:] + after))
    ):
        return False
    return not _RULE_AFTER.match(after) or (marked and bool(re.search("[为帮给]您", found[0])))
