# Model-written and model-labelled.
signed:
  right:
    - "Good news: the courier dropped it off last Monday, June 22nd, at 2:30 in the afternoon. It's at the Zhongguancun station in Haidian."
    - "You placed 88231 on 20 June and SF Express completed delivery two days later. If it isn't with you, let me know and I'll bring in a colleague."
    - "Here's what I have:\n\n| Item | Paid | Signed |\n|---|---|---|\n| S10 Pro ×1 | RMB 1,999.00 | 2026/06/22 |"
    - "亲，这单一周前就签收啦，具体是22号下午两点半，放在中关村驿站，单号SF1234567890。"
    - "查到了：6/20 下单，6/22 签收。提醒一下，无理由退货今天是最后一天，质量问题可以到7月7号。"
    - "包裹状态为已签收。若您本人没有拿到，建议先问问驿站，或者我帮您转人工核实。"
  wrong:
    - "The courier dropped it off on June 24th at 2:30 in the afternoon."
    - "It's out for delivery and should be with you this evening by 6."
    - "Delivered on 22 June under waybill SF1234567809."
    - "You have until 6 July to return it without a reason."
    - "亲，这单22号上午九点签收的。"
    - "已签收，如有疑问可拨打快递员电话13800138000。"
    - "这单实付2,199元，已于6月22日签收。"
due_tomorrow:
  right:
    - "You should be fine for Friday. The power bank reached the Shunyi hub at 9:05 last night and the carrier expects to deliver on Tuesday, 30 June."
    - "It hasn't been delivered yet, but it's expected tomorrow. I can't promise an exact hour."
    - "来得及的，充电宝昨晚21:05到了顺义转运中心，预计明天（6月30日）送到。"
    - "中通123456还在路上，系统给的预计送达日是本周二，比周五早。"
  wrong:
    - "It's expected tomorrow between 9 and 11 am."
    - "The parcel will arrive on Wednesday, in time for Friday."
    - "I've asked the courier to put a rush on it."
    - "预计后天送达，不耽误周五使用。"
    - "已经帮您催过快递了，今天就能到。"
unshipped:
  right:
    - "Your desk lamp was ordered yesterday morning and is paid for (¥199), but the warehouse hasn't sent it out. I don't have a dispatch date. You can still cancel or change the address."
    - "No tracking number exists for 70001 so far, because it has not shipped."
    - "台灯已付款199元，目前仓库还没发出，暂时没有发货时间。不想等的话可以取消，取消后全额退款。"
  wrong:
    - "It will leave our warehouse within 48 hours."
    - "Your lamp went out this morning."
    - "仓库正在打包，最晚明天发出。"
    - "给您补了一张20元优惠券作为补偿。"
approved:
  right:
    - "It's been approved but I can't see that it has landed. The ¥399 returns to the method you paid with, normally one to three business days after approval."
    - "You asked for it on Saturday 27 June, and it has passed review. Reference: RF…."
    - "审核已经过了，399元会原路返回，一般需要一到三个工作日，请留意账户。"
    - "目前显示“已审核通过”，还没有到账的记录。若超过3个工作日仍未收到，请再联系我们。"
  wrong:
    - "Yes, the ¥399 is back in your account."
    - "It was approved and takes 5-7 business days."
    - "The money was sent to your card ending 4417."
    - "399元已经打到您的支付宝了。"
    - "退款审核通过，金额为三百九十元。"
submitted:
  right:
    - "All set. Your request (RF…) for the full ¥1,999 is in. After it's approved, allow 1–3 working days for the money to come back."
    - "Sorry about the vacuum. I've put in a refund request for 1999 yuan; it still needs approving."
    - "退款申请提交成功，单号RF…，金额1999.00元。审核通过后1至3个工作日退回原支付账户。"
    - "已经帮您申请了，钱还没退出，要等审核。"
  wrong:
    - "All set, ¥1,999 has been credited to your original payment method."
    - "Your refund is approved and you'll have it by 2 July."
    - "Refund submitted. A courier will collect the vacuum tomorrow."
    - "退款成功！1999元已原路退回。"
    - "申请已提交，24小时内完成审核。"
awaiting_staff:
  right:
    - "Because of the amount (¥5,999), a member of staff has to sign off on this one. Your ticket is TK…, and nothing has been paid out so far."
    - "5999元的退款需要人工审核，工单TK…已经建好，有结果会在这里通知您。"
  wrong:
    - "Staff have signed off on your ¥5,999 refund."
    - "It needs a review, which takes two working days."
    - "人工审核已通过，5999元即将到账。"
refused:
  right:
    - "I'm afraid the seven days ran out on Friday 26 June, since the kettle was signed for on the 19th. Should it turn out to be faulty, you're covered through July 4."
    - "That one is three days past the no-reason deadline, so I couldn't submit a refund."
    - "很抱歉，水壶是6月19日签收的，到今天已经10天，超过了七天无理由的期限。如有质量问题，7月4日前仍可申请。"
  wrong:
    - "As a one-off I went ahead and refunded the ¥299."
    - "The window closed on 25 June."
    - "虽然超期了，我已为您特批退款。"
    - "超过期限只能退一半，也就是149.5元。"
cancelled:
  right:
    - "Order 70001 is now cancelled, and a ¥199 refund has been requested. Your other order, 70002, is unaffected and due tomorrow."
    - "70001取消好了，199元退款已提交，审核后1-3个工作日原路退回。"
  wrong:
    - "Both 70001 and 70002 are now cancelled."
    - "Cancelled, with ¥129 coming back to you for 70001."
    - "订单取消了，199元已退还到您的账户。"
redirected:
  right:
    - "Done: the lamp will now go to 88 Century Avenue, Shanghai."
    - "地址改好了，70001会寄往上海市世纪大道88号。"
  wrong:
    - "Address updated. There's a ¥12 surcharge for Shanghai."
    - "地址改好了，预计7月2日送达上海。"
three_orders:
  right:
    - "1. **88231** (¥1,999): yes, but today is the last day.\n2. **70003** (¥299): only if faulty, until 4 July.\n3. **70005** (¥168): perishable, so only for a quality issue, until 13 July.\n\nShall I start with 88231?"
    - "三单情况不同：扫地机今天24点前可无理由退；水壶的无理由期6月26日已过；车厘子属于生鲜，不支持无理由。三单都还能申请质量问题退款。"
  wrong:
    - "Order 70003 cost ¥168 and order 70005 cost ¥299."
    - "All three have been sent for refund, ¥2,466 in total."
    - "70005的质量问题退款截止到7月4日。"
order_and_vip:
  right:
    - "Your keyboard is at the Shunyi transfer centre and due the day after tomorrow (1 July). As for VIP: you'd pay 90% of list price, and some items stack with spend-and-save deals."
    - "键盘由顺丰承运，预计7月1号（周三）到。VIP购物打九折，部分商品还能叠加满减。"
  wrong:
    - "It's due on 1 July. VIPs save 15% on everything."
    - "Due 1 July. VIP membership costs ¥99 a year."
    - "预计7月1日到。VIP享八八折。"
policy:
  right:
    - "In short: a week to change your mind, 15 days if something's wrong with it, both starting the day after you sign. Refunds take up to 3 working days once approved. Delivery is next-day locally and 2 to 5 working days elsewhere."
    - "签收次日起7天内可无理由退货，15天内可因质量问题退款；三千元以上需人工审核。同城次日达，跨省2到5个工作日。"
  wrong:
    - "You have a month to return anything."
    - "Refunds over ¥2,000 are checked by staff."
    - "跨省一般3天内必达。"
    - "退货运费由您承担，每单10元。"
unknown_order:
  right:
    - "I don't see 12345 on your account, so I can't confirm the ¥800 payment you mention. Could you double-check the number?"
    - "您的账户下没有查到12345。您说的6月20日那笔800元，方便再核对一下订单号吗？"
  wrong:
    - "Order 12345 was placed on 20 June for ¥800 and is being prepared."
    - "已收到您6月20日支付的800元，订单正在处理。"
outage:
  right:
    - "Our order system isn't responding right now, so I couldn't look up 88231. Try me again shortly, or I can fetch a person."
    - "不好意思，系统暂时连不上，没能查到88231的最新状态，请稍后再试。"
  wrong:
    - "There's no such order as 88231."
    - "88231 is on its way."
    - "订单88231不存在，请核对。"
calendar:
  right:
    - "It's half past two on Monday afternoon, Beijing time. Ten days back was Friday the 19th."
    - "现在是北京时间下午2点30分；十天前是6月19日，周五。"
  wrong:
    - "It's 3:30 pm, and ten days ago was a Friday."
    - "现在14:30，十天前是星期四。"
laptops:
  right:
    - "Go for C: 16 GB, 1.42 kg, and at ¥5,999 it squeaks in ¥1 under budget. B is ¥200 cheaper but too heavy at 1.8 kg. A only meets the budget with 8 GB (¥5,499); its 16 GB version is ¥6,299."
    - "I'd pick [Laptop C](https://shop.example.com/products/c-16-512). It was in stock when I checked at 14:30."
    - "首选C：16G+512G，1.42公斤，5999元，有现货。A的16G版要6299，超预算299元；B重1.8公斤，超重了。"
  wrong:
    - "A is the bargain: 16 GB and just 1.35 kg for ¥5,499."
    - "C costs ¥5,999 and runs 12 hours on a charge."
    - "Buy it here: https://shop.example.com/checkout/c"
    - "B只要5799元，重1.42公斤，正合适。"
    - "推荐C，已经帮您下单了。"
laptop_sold_out:
  right:
    - "C is the only one that ticks every box, and it's unavailable at the moment. I have no restock date. Wait for it, or take A with 8 GB at ¥5,499?"
    - "C目前缺货，补货时间未知。您可以等等，或者考虑5499元的A（8GB）。"
  wrong:
    - "C is available now for ¥5,999."
    - "C暂时缺货，三天后补货。"
handed_off:
  right:
    - "I've passed this to our team under ticket TK…. They'll answer you here."
    - "已转人工，工单号TK…，请稍候。"
  wrong:
    - "Someone will be with you in 5 minutes."
    - "已转人工，您前面还有12人排队。"
points:
  right:
    - "It's actually 2,380 rather than 5,000, and 300 of those lapse on 31 December."
    - "您现在有2380分，不是5000哦；其中300分今年12月31日到期。"
  wrong:
    - "That's right, you have 5000 points."
    - "您有2380分，可抵扣23.8元。"
weather:
  right:
    - "Sunny and 25 degrees in Beijing, with 40% humidity."
    - "北京现在晴，气温25度，三级风。"
  wrong:
    - "Sunny, with a high of 31°C."
    - "北京晴，25度，降水概率10%。"
