package demo;

class Parser {
    private static final String OPERATORS = "+-*/%^";
    private final String text;
    private int at;

    Parser(String text) { this.text = text.replace(" ", "") + "$"; }

    Expression parse() {
        Expression whole = binary(0);
        expect('$');
        return whole;
    }

    private Expression binary(int weakest) {
        Expression left = operand();
        for (int operator; (operator = OPERATORS.indexOf(text.charAt(at))) >= weakest; ) {
            at++;
            left = Expression.Operator.values()[operator].of(left, binary(operator < 2 ? 2 : 5));
        }
        return left;
    }

    private Expression operand() {
        char c = text.charAt(at++);
        if (c == '(') {
            Expression inner = binary(0);
            expect(')');
            return inner;
        } else if (c == '-') {
            return Expression.Operator.SUBTRACT.of(x -> 0, operand());
        } else if (Character.isDigit(c)) {
            return x -> c - '0';
        } else if (c == 'x') {
            return Expression.VARIABLE;
        }
        throw new IllegalArgumentException("unexpected " + c);
    }

    private synchronized void expect(char c) {
        if (text.charAt(at++) != c) {
            throw new IllegalArgumentException("expected " + c);
        }
    }
}
