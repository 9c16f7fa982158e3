import groovy.transform.Canonical
import groovy.xml.MarkupBuilder

@Canonical
class Order implements Comparable<Order> {
    String customer, product
    int quantity
    BigDecimal price

    BigDecimal getTotal() { price * quantity }
    int compareTo(Order other) { total <=> other.total ?: customer <=> other.customer }
    def methodMissing(String name, args) { product == name - 'isFor' }
}

def random = new Random(7)
def products = ['Tea', 'Coffee', 'Cocoa', 'Mate', 'Chai']
def orders = (1..args[0].toInteger()).collect {
    new Order("customer${random.nextInt(200)}", products[random.nextInt(5)], 1 + random.nextInt(9), random.nextInt(5000) / 100)
}
def text = new StringWriter()
new MarkupBuilder(text).report {
    orders.groupBy { it.customer }.sort().each { name, own ->
        customer(name: name, total: own*.total.sum(), teas: own.count { it.isForTea() }) {
            own.sort().each { order(product: it.product, "${it.quantity} at ${it.price}") }
        }
    }
}
def report = new XmlSlurper().parseText(text.toString())
report.customer.each { println "${it.@name} ${it.@total} ${it.@teas} ${it.order.findAll { it.text() =~ /^[5-9]/ }.size()}" }
