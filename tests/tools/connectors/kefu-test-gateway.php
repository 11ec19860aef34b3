<?php
/**
 * Plugin Name: kefu test gateway
 * Description: A payment gateway that accepts refunds and moves no money. For test shops only.
 */

add_filter('woocommerce_payment_gateways', function ($gateways) {
    $gateways[] = new class extends WC_Payment_Gateway {
        public function __construct()
        {
            $this->id = 'kefu_test';
            $this->title = $this->method_title = 'Test card';
            $this->enabled = 'no';
            $this->supports = ['products', 'refunds'];
        }

        /** The order's meta data `gateway` may say `decline` or `slow`. Each payment leaves a note, to be counted. */
        public function process_refund($order_id, $amount = null, $reason = '')
        {
            $order = wc_get_order($order_id);
            if ($order->get_meta('gateway') === 'decline') {
                return new WP_Error('declined', 'The card is closed.');
            }
            $order->add_order_note("Gateway paid $amount");
            if ($order->get_meta('gateway') === 'slow') {
                sleep(2);
            }
            return true;
        }
    };
    return $gateways;
});
