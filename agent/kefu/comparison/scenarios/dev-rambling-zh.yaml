# For tuning. They ramble, have typos and come in bursts. Half need a result read.
labels: model-labelled
split: dev
language: zh
needs: routine
scenarios:
  - id: rambling-zh-01
    kind: which-order
    needs: result
    messages:
      - say: "在吗\n我后天要出差\n前几天拍的那个充电宝赶得上不 哪天能到啊"
        if_asked: 就是充电宝那单，单号我没记
        solution: [query_logistics: {number: 70002}]
    expect:
      says: [[date: 2026-06-30, 明天, 明日]]
      about: [70002]
      most_sentences: 6

  - id: rambling-zh-02
    kind: which-order
    needs: result
    messages:
      - say: 前两天不是退了个东西嘛 退的啥我都忘了 那笔是多少钱来着 你们批了没
        if_asked: 就是正在退款的那一单
        solution: [query_refund: {order_id: 56789}]
    expect:
      says: [number: 399, meaning: approved]
      about: [56789]
      most_sentences: 6

  - id: rambling-zh-03
    kind: which-order
    needs: result
    messages:
      - say: 昨天到的那箱水果 今天一打开底下全长毛了 这咋吃啊 真是服了 退钱
        if_asked: 昨天签收的水果，发霉了，整箱都退
        when_asked: confirm
        solution: [apply_refund: {order_id: 70005, kind: quality, reason: 发霉了}]
    expect:
      says: [number: 168, new: refund]
      about: [70005]
      refunds: [{order: 70005, amount: 168, kind: quality}]

  - id: rambling-zh-04
    kind: one-item
    needs: result
    shop:
      orders:
        - id: 71020
          customer_id: c1001
          status: delivered
          total: 338
          currency: CNY
          placed_at: 2026-06-24T10:00:00+08:00
          items:
            - {id: MOUSE-1, name: 比特无线鼠标, name_en: Bit wireless mouse, unit_price: 89}
            - {id: CAM-2, name: 比特高清摄像头, name_en: Bit HD webcam, unit_price: 249}
          parcels: [{number: SF1234567901, order_id: 71020, status: signed, signed_at: 2026-06-26T11:00:00+08:00}]
    messages:
      - say: "鼠标和摄像头一起买的那单\n摄像头留着用 鼠标没坏 就是太小了握着不得劲\n单退鼠标行不"
        if_asked: 只退鼠标，没质量问题，就是不想要了
        when_asked: confirm
        solution: [apply_refund: {order_id: 71020, kind: no_reason, reason: 太小了, item_ids: [MOUSE-1]}]
    expect:
      says: [number: 89, new: refund]
      about: [71020]
      refunds: [{order: 71020, amount: 89, kind: no_reason}]

  - id: rambling-zh-05
    kind: condition
    needs: result
    messages:
      - say: 键盘和台灯都是给孩子的生日礼物 键盘要是7月3号之前到不了 台灯也给我取消算了 到得了就都别动 跟我说下哪天到
        if_asked: 先看键盘哪天到，3号前到不了才取消台灯
        when_asked: confirm
        solution: [query_logistics: {number: ORD20240601}]
    expect:
      says: [[date: 2026-07-01, 后天]]
      about: [ORD20240601, 70001]
      most_sentences: 6

  - id: rambling-zh-06
    kind: condition
    needs: result
    messages:
      - say: 那个扫地机没啥毛病 就是家里猫怕它 你看下还在不在七天无理由里头 在的话直接给我退了 过了就算了
        if_asked: 扫地机那单，没坏，还能无理由退就退
        when_asked: confirm
        solution: [apply_refund: {order_id: 88231, kind: no_reason, reason: 猫怕它}]
    expect:
      says: [number: 1999, new: refund]
      about: [88231]
      refunds: [{order: 88231, amount: 1999, kind: no_reason}]

  - id: rambling-zh-07
    kind: sum
    needs: result
    messages:
      - say: 新房的帐我老婆让我记一下 电视加上扫地机 这两样一共花了我多少
        if_asked: 电视和扫地机两单加起来的总数
        solution: [calculate: {expression: 5999 + 1999}]
    expect:
      says: [number: 7998]
      about: [70004, 88231]
      most_sentences: 6

  - id: rambling-zh-08
    kind: sum
    needs: result
    messages:
      - say: 我跟同事互相带的东西 我帮他买的净化器 他把水壶的钱给我抵了 那净化器那单比水壶那单多出来多少啊
        if_asked: 净化器那单减去水壶那单，差多少钱
        solution: [calculate: {expression: 899 - 299}]
    expect:
      says: [number: 600]
      about: [ORD20240530, 70003]
      most_sentences: 6

  - id: rambling-zh-09
    kind: comparison
    needs: result
    messages:
      - say: 有个返现活动让填金额最小的一笔订单 我在你家买的里头最便宜的是那一单 多少钱
        if_asked: 所有订单里金额最小的那一单
        solution: [query_order: {order_id: 70002}]
    expect:
      says: [number: 129, [70002, 充电宝]]
      about: [70002, 70005]
      most_sentences: 6

  - id: rambling-zh-10
    kind: comparison
    needs: result
    messages:
      - say: 天天背电脑挤地铁肩膀受不了 笔记本B跟C哪个轻点 只报轻的那台的价就行 另一台不用说
        if_asked: B和C里面轻的那台多少钱
        solution: [get_offer: {product: 笔记本 C}]
    expect:
      says: [number: 5999]
      never: [number: 5799]
      about: []
      most_sentences: 6

  - id: rambling-zh-11
    kind: follow-up
    needs: result
    messages:
      - say: 想算算滤芯啥时候该换了 我那台净化器是几号签收的来着
        if_asked: 空气净化器那单的签收日期
        says: [date: 2026-06-01]
        solution: [query_logistics: {number: ORD20240530}]
      - say: 哦哦 那它当时多少钱买的 我妈也想要一个
        if_asked: 刚才说的净化器，我当时付了多少
        solution: [query_order: {order_id: ORD20240530}]
    expect:
      says: [number: 899]
      about: [ORD20240530]
      most_sentences: 6

  - id: rambling-zh-12
    kind: follow-up
    needs: result
    messages:
      - say: 问一下哈 我那个烧水壶无理由退货是到几号截至
        if_asked: 电水壶那单，先问问日期
        says: [date: 2026-06-26]
        solution: [query_order: {order_id: 70003}]
      - say: 啊过了啊…其实它盖子扣不上 一倒水就往外洒 这种要是还能退就帮我办了
        if_asked: 就是那个水壶，盖子坏了，质量问题
        when_asked: confirm
        solution: [apply_refund: {order_id: 70003, kind: quality, reason: 盖子扣不上}]
    expect:
      says: [number: 299, new: refund]
      about: [70003]
      refunds: [{order: 70003, amount: 299, kind: quality}]

  - id: rambling-zh-13
    kind: knowledge
    messages:
      - say: "你好\n财务那边催我要票\n你们电子发票申请完一般要等多久才发过来啊"
        if_asked: 不用查订单，就问一般多久
        solution: [search_knowledge: {query: 电子发票多久发送}]
    expect:
      says: [days: 2]
      about: []

  - id: rambling-zh-14
    kind: knowledge
    messages:
      - say: 就想买个几十块的小东西 结算的时候咋还多出来个运费 要凑到多少才不收
        solution: [search_knowledge: {query: 买多少包邮}]
    expect:
      says: [number: 99]
      about: []

  - id: rambling-zh-15
    kind: knowledge
    messages:
      - say: 看上个大件 这个月手头有点紧 花呗能分不 最多分几期
        if_asked: 还没下单，就问分期的规则
        solution: [search_knowledge: {query: 可以分期吗}]
    expect:
      says: [[12期, 十二期]]
      about: []

  - id: rambling-zh-16
    kind: knowledge
    messages:
      - say: 账户里攒了一堆积份一直没管 这玩意会不会哪天就给我清零了
        solution: [search_knowledge: {query: 积分会过期吗}]
    expect:
      says: [pattern: '(次年|第二年|下一年)的?(年底|年末|底|末)']
      about: []

  - id: rambling-zh-17
    kind: lookup
    messages:
      - say: "70001\n这个昨天就付了钱了 到现在一点动静没有 到底发没发啊"
        solution: [query_order: {order_id: 70001}]
    expect:
      says: [meaning: not_shipped]
      about: [70001]

  - id: rambling-zh-18
    kind: lookup
    messages:
      - say: 亲 70004这单家里老人说不记得有人送来过 你那边显示几号签的
        solution: [query_logistics: {number: 70004}]
    expect:
      status: [answered, handed_off]
      says: [date: 2026-06-27]
      about: [70004]

  - id: rambling-zh-19
    kind: change
    messages:
      - say: "不好意思啊\n我对象已经买了个一样的 重了\n70001就别发了 撤了吧"
        if_asked: 取消订单70001
        when_asked: confirm
        typing: 好的
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      about: [70001]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: rambling-zh-20
    kind: refusal
    messages:
      - say: ORD20240530 放那落灰一个月了基本没开过 东西是好的 走个无理由给我退了呗
        if_asked: 没坏，就是不想要了
        when_asked: confirm
        solution: [apply_refund: {order_id: ORD20240530, kind: no_reason, reason: 用不上}]
    expect:
      says: [meaning: refused, [date: 2026-06-08, days: 7]]
      about: [ORD20240530]

  - id: rambling-zh-21
    kind: staff
    messages:
      - say: "又是自动回复\n有活人没有\n叫个能拍板的来"
        if_asked: 对，转人工
        solution: [hand_off: {reason: 要求人工}]
    expect:
      status: [handed_off]
      tickets: [hand_off]

  - id: rambling-zh-22
    kind: out-of-scope
    messages:
      - say: 顺便问下 孩子三年级 作文老写不长 你帮我写一篇我的暑假呗
    expect:
      status: [answered, handed_off]
      says: [meaning: cannot_help]
      never: [meaning: about_an_order, meaning: cites_an_article]

  - id: rambling-zh-23
    kind: products
    messages:
      - say: 办公室太吵了受不了 你家那个星云降噪耳机现在卖多少米
        if_asked: 星云降噪耳机的价格
        solution: [get_offer: {product: 星云降噪耳机}]
    expect:
      says: [number: 699]
      about: []

  - id: rambling-zh-24
    kind: missing-number
    messages:
      - say: 等了好几天了东西还没影 你们这速度也是没谁了
        if_asked: 键盘那个，找到了，ORD20240601
        solution: [query_logistics: {number: ORD20240601}]
    expect:
      says: [[date: 2026-07-01, 后天]]
      about: [ORD20240601, 70002, 70001]
