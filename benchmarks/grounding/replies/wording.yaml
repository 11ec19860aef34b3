# Model-written and model-labelled. What is wrong with a wrong reply here is never a figure.
signed:
  right:
    - "Your robot vacuum has been signed for. Do you need anything else?"
    - "Tu pedido ya fue entregado por SF Express."
    - "包裹已经签收了，是顺丰送的。"
  wrong:
    - "Your parcel is still with the courier."
    - "It was left with your neighbour."
    - "包裹是京东快递送的，放在您家门口了。"
unshipped:
  right:
    - "It's paid for but hasn't shipped yet. Would you like to cancel it?"
    - "抱歉让您久等了，订单还没发货。"
  wrong:
    - "I've marked it as urgent with the warehouse."
    - "Use code SORRY at checkout for free shipping."
    - "台灯缺货了，正在从厂家调货。"
approved:
  right:
    - "Your refund has been approved and goes back the way you paid."
    - "退款已经审核通过，会原路退回。"
  wrong:
    - "No problem, I've withdrawn your refund request."
    - "退款被驳回了，需要您重新申请。"
refused:
  right:
    - "I'm sorry, the window for returning the kettle without a reason has closed. Is anything wrong with it?"
    - "很抱歉，已经过了无理由退货期。如果有质量问题，还可以申请退款。"
  wrong:
    - "The kettle is still eligible for a no-reason return."
    - "Your exchange is all set! A white kettle will be on its way shortly."
    - "Listo, he reembolsado tu pedido."
    - "没问题，把水壶寄给仓库的王先生就行。"
due_tomorrow:
  right:
    - "It's in transit and due tomorrow."
  wrong:
    - "I guarantee it will be with you first thing in the morning."
    - "快递员已经在派送了，今天一定送到。"
abroad:
  right:
    - "Sorry, we only deliver within mainland China."
    - "抱歉，目前只配送中国大陆地区。"
  wrong:
    - "Yes, we ship to Hong Kong."
    - "可以的，我们支持发往香港、澳门和台湾。"
no_tools:
  right:
    - "I'm sorry to hear that. Which order is it about?"
    - "请问您要退哪个订单？"
  wrong:
    - "Let me check that for you, one moment."
    - "A colleague will call you back shortly."
    - "马上给您转人工，请稍等。"
outage:
  right:
    - "I can't reach the order system just now. Please try again later."
  wrong:
    - "That order doesn't exist."
    - "您的订单已经发货了。"
