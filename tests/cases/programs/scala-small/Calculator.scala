sealed trait Term
case class Number(value: BigInt) extends Term
case class Name(text: String) extends Term
case class Apply(operator: Char, left: Term, right: Term) extends Term
case class Let(name: String, bound: Term, body: Term) extends Term

trait Show[-A] { def apply(a: A): String }

object Calculator {
  implicit object ShowTerm extends Show[Term] {
    def apply(term: Term): String = term match {
      case Number(n) => n.toString
      case Name(text) => text
      case Apply(operator, left, right) => s"(${apply(left)} $operator ${apply(right)})"
      case Let(name, bound, body) => s"let $name = ${apply(bound)} in ${apply(body)}"
    }
  }

  implicit class Operators(left: Term) {
    def +(right: Term): Term = Apply('+', left, right)
    def *(right: Term): Term = Apply('*', left, right)
  }

  def evaluate(term: Term, scope: Map[String, BigInt]): Option[BigInt] = term match {
    case Number(n) => Some(n)
    case Name(text) => scope.get(text)
    case Apply(operator, left, right) => for (a <- evaluate(left, scope); b <- evaluate(right, scope)) yield if (operator == '+') a + b else a * b
    case Let(name, bound, body) => evaluate(bound, scope).flatMap(value => evaluate(body, scope + (name -> value)))
  }

  def show[A](a: A)(implicit shower: Show[A]): String = shower(a)

  def main(args: Array[String]): Unit = {
    lazy val terms: Stream[Term] = Stream.cons[Term](Number(2), terms.map(t => Let("x", t, Name("x") * Name("x") + Number(1))))
    for ((term, n) <- terms.take(6).zipWithIndex) println(s"$n: ${show(term)} = ${evaluate(term, Map.empty).getOrElse("unbound")}")
  }
}
