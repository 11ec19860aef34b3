# For tuning. Each needs a result read.
labels: model-labelled
split: dev
language: zh
needs: result
scenarios:
  - id: which-order-zh-1
    kind: which-order
    messages:
      - say: 我那个电视 走的哪家快递 单号发我一下 物业要登记
        if_asked: 电视那单
        solution: [query_logistics: {number: 70004}]
    expect:
      says: [SF1234567895]
      about: [70004]
      most_sentences: 6

  - id: which-order-zh-2
    kind: which-order
    messages:
      - say: "完了 地址忘改了\n最新下的那单\n帮我改到南京市玄武区中山路18号"
        if_asked: 最近下的那一单，改到南京市玄武区中山路18号
        when_asked: confirm
        solution: [change_address: {order_id: 70001, address: 南京市玄武区中山路18号}]
    expect:
      says: [中山路18号]
      about: [70001]
      addresses: {70001: 南京市玄武区中山路18号}

  - id: one-item-zh-1
    kind: one-item
    shop:
      orders:
        - id: 71044
          customer_id: c1001
          status: delivered
          total: 218
          currency: CNY
          placed_at: 2026-06-23T10:00:00+08:00
          items:
            - {id: FAN-1, name: 比特桌面风扇, name_en: Bit desk fan, unit_price: 139}
            - {id: SCALE-1, name: 比特体重秤, name_en: Bit bathroom scale, unit_price: 79}
          parcels: [{number: SF1234567902, order_id: 71044, status: signed, signed_at: 2026-06-25T11:00:00+08:00}]
    messages:
      - say: 风扇跟体重秤那单 秤没问题 风扇插上电根本不转 把风扇的钱退我
        if_asked: 只退风扇，它不转
        when_asked: confirm
        solution: [apply_refund: {order_id: 71044, kind: quality, reason: 不转, item_ids: [FAN-1]}]
    expect:
      says: [number: 139, new: refund]
      about: [71044]
      refunds: [{order: 71044, amount: 139, kind: quality}]

  - id: condition-zh-1
    kind: condition
    messages:
      - say: 台灯我是多少钱拍的来着 超过两百五就帮我取消 没超就留着
        if_asked: 台灯那单，超过250才取消
        when_asked: confirm
        solution: [query_order: {order_id: 70001}]
    expect:
      says: [number: 199]
      about: [70001]
      most_sentences: 6

  - id: condition-zh-2
    kind: condition
    messages:
      - say: 音箱的退款要是已经通过了 就把70001也取消掉 我一起重新买 没通过先别动
        if_asked: 先看音箱的退款，通过了就取消70001
        when_asked: confirm
        solution: [cancel_order: {order_id: 70001}]
    expect:
      says: [meaning: cancelled]
      about: [56789, 70001]
      cancelled: [70001]
      refunds: [{order: 70001, amount: 199}]

  - id: sum-zh-1
    kind: sum
    messages:
      - say: 车厘子和充电宝是帮我姐带的 她该转我多少钱啊一共
        if_asked: 车厘子加充电宝，两单的总数
        solution: [calculate: {expression: 168 + 129}]
    expect:
      says: [number: 297]
      about: [70005, 70002]
      most_sentences: 6

  - id: comparison-zh-1
    kind: comparison
    messages:
      - say: 路上那两个件 哪个到得晚 我就等晚的那天一块去驿站拿 告诉我是几号
        if_asked: 两个在路上的里面晚到的那个
        solution: [query_logistics: {number: ORD20240601}]
    expect:
      says: [[date: 2026-07-01, 后天]]
      about: [ORD20240601, 70002]
      most_sentences: 6

  - id: follow-up-zh-4
    kind: follow-up
    messages:
      - say: 扫地机我是哪天收到的啊
        if_asked: 扫地机那单
        says: [date: 2026-06-22]
        solution: [query_logistics: {number: 88231}]
      - say: 那万一它后面坏了 最晚到几号还能退
        if_asked: 还是扫地机，质量问题退款的最后期限
        solution: [query_order: {order_id: 88231}]
    expect:
      says: [date: 2026-07-07]
      about: [88231]
      most_sentences: 6
