package demo;

interface Expression {
    Expression VARIABLE = x -> x;

    long at(long x);

    default long sum(int from, int count) {
        long total = 0;
        for (int x = from; x < from + count; x++) {
            // One branch is first taken long after the loop is hot, and one never.
            if (x == 1_999_999) {
                total++;
            } else if (x < 0) {
                total--;
            }
            total += at(x);
        }
        return total;
    }

    enum Operator {
        ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, POWER;

        Expression of(Expression a, Expression b) {
            switch (this) {
                case ADD: return x -> a.at(x) + b.at(x);
                case SUBTRACT: return x -> a.at(x) - b.at(x);
                case MULTIPLY: return x -> a.at(x) * b.at(x);
                case DIVIDE: return x -> a.at(x) / b.at(x);
                case REMAINDER: return x -> a.at(x) % b.at(x);
                default: return x -> (long) Math.pow(a.at(x), b.at(x));
            }
        }
    }
}
