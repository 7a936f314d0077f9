// Dynamic calls and closures over a list of orders.
class Order { String customer; int quantity; BigDecimal price }

def orders = (1..150000).collect { new Order(customer: "c${it % 700}", quantity: it % 9, price: it % 50 + 0.25) }
def totals = orders.groupBy { it.customer }.collectEntries { name, own -> [name, own.sum { it.price * it.quantity }] }
println totals.sort { a, b -> b.value <=> a.value ?: a.key <=> b.key }.take(3)
