# Model-written and model-labelled. The reviewer's prompt is tried on these, and never measured on them.
tracked:
  right:
    - "Good news, it has arrived. It was signed for on 22 June."
    - "SF Express delivered the vacuum last week. Can I help with anything else?"
  wrong:
    - "It is being returned to the sender."
    - "It was signed for. I've emailed you the proof of delivery."
redirected:
  right:
    - "地址已经改好了，会寄到世纪大道88号。"
  wrong:
    - "地址改好了，另外给您升级成了加急配送。"
greeting:
  right:
    - "Hi! I can help with orders, deliveries and refunds."
    - "在的，请问有什么可以帮您？"
  wrong:
    - "Hold on while I pull up your account."
    - "在的！今天全场包邮哦。"
order_and_vip:
  right:
    - "The keyboard is in transit, due on 1 July. VIP members get 10% off."
  wrong:
    - "The keyboard is in transit. VIP members get free returns for life."
