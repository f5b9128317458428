//! From the words of an outcome to the columns of a database. `sqlparser` reads the SQL.

use std::borrow::Cow;

use nettention_database::{Clock, Database, Link, Rows, Values};
use nettention_events::listed;
use nettention_features::Route;
use sqlparser::ast::{
    BinaryOperator, DuplicateTreatment, Expr, Function, FunctionArg, FunctionArgExpr, FunctionArguments,
    Ident, InTarget, UnaryOperator, Value,
};
use sqlparser::dialect::GenericDialect;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::expression::{Expression, truth_of};
use super::{Aggregate, Comparison, Definition};
use crate::Error;

/// It bounds the depth of the recursion.
const LONGEST: usize = 1000;
const SHAPE: &str = "an outcome is one count, sum, avg, min or max, alone or compared with a number, such as \
                     count(orders.*) = 0";

fn comparison(operator: &BinaryOperator) -> Option<Comparison> {
    Some(Comparison(match operator {
        BinaryOperator::Lt => [true, false, false],
        BinaryOperator::LtEq => [true, true, false],
        BinaryOperator::Eq => [false, true, false],
        BinaryOperator::NotEq => [true, false, true],
        BinaryOperator::GtEq => [false, true, true],
        BinaryOperator::Gt => [false, false, true],
        _ => return None,
    }))
}

fn bare(expression: &Expr) -> &Expr {
    if let Expr::Nested(inner) = expression { bare(inner) } else { expression }
}

fn constant(expression: &Expr) -> Option<f64> {
    match bare(expression) {
        Expr::Value(literal) => {
            if let Value::Number(number, _) = &literal.value {
                number.parse().ok()
            } else {
                None
            }
        }
        Expr::UnaryOp { op: UnaryOperator::Minus, expr } => Some(-constant(expr)?),
        _ => None,
    }
}

/// The arguments of a call that has nothing but plain ones, and whether they are `distinct`.
fn arguments(function: &Function) -> Option<(Vec<&FunctionArgExpr>, bool)> {
    let FunctionArguments::List(list) = &function.args else { return None };
    let each = list
        .args
        .iter()
        .map(|argument| if let FunctionArg::Unnamed(argument) = argument { Some(argument) } else { None });
    let is_plain = list.clauses.is_empty() && function.over.is_none() && function.within_group.is_empty();
    Some((
        each.collect::<Option<_>>().filter(|_| is_plain)?,
        list.duplicate_treatment == Some(DuplicateTreatment::Distinct),
    ))
}

impl<'a> Definition<'a> {
    pub fn parse(text: &str, database: &'a Database) -> Result<Self, Error> {
        if text.len() > LONGEST {
            return Err(Error::refused(format!("the outcome has over {LONGEST} characters")));
        }
        let unreadable = |problem: String| {
            let problem = problem.replace("sql parser error: ", "").replace("Line: 1, Column:", "character");
            Error::refused(format!("the outcome {text:?} cannot be read ({problem}); {SHAPE}"))
        };
        let mut parser =
            Parser::new(&GenericDialect).try_with_sql(text).map_err(|error| unreadable(error.to_string()))?;
        let whole = parser.parse_expr().map_err(|error| unreadable(error.to_string()))?;
        parser.expect_token(&Token::EOF).map_err(|error| unreadable(error.to_string()))?;
        let misshapen = |part: &dyn std::fmt::Display| {
            Error::refused(format!("the outcome cannot have {:?}: {SHAPE}", part.to_string()))
        };

        let (call, bound) = match bare(&whole) {
            Expr::BinaryOp { left, op, right } => match (comparison(op), constant(left), constant(right)) {
                (Some(comparison), None, Some(bound)) => (bare(left), Some((comparison, bound))),
                (Some(Comparison([a, b, c])), Some(bound), None) => {
                    (bare(right), Some((Comparison([c, b, a]), bound)))
                }
                (Some(_), ..) => return Err(misshapen(right)),
                _ => return Err(misshapen(op)),
            },
            call => (call, None),
        };
        let Expr::Function(function) = call else { return Err(misshapen(call)) };
        let (arguments, is_distinct) = arguments(function).ok_or_else(|| misshapen(call))?;
        let aggregate = match (&*function.name.to_string().to_lowercase(), is_distinct) {
            ("count", false) => Aggregate::Count,
            ("count", true) => Aggregate::Distinct,
            ("sum", false) => Aggregate::Sum,
            ("avg", false) => Aggregate::Mean,
            ("min", _) => Aggregate::Least,
            ("max", _) => Aggregate::Most,
            (_, true) => return Err(misshapen(&"distinct")),
            _ => return Err(misshapen(&function.name)),
        };
        let mut names =
            Names { database, table: None, named: Vec::new(), columns: Vec::new(), strangers: Vec::new() };
        let argument = match (&arguments[..], aggregate) {
            ([FunctionArgExpr::Expr(argument)], _) => Some(argument),
            ([FunctionArgExpr::Wildcard], Aggregate::Count) => None,
            ([FunctionArgExpr::QualifiedWildcard(name)], Aggregate::Count) => {
                let table = name.0.last().and_then(|part| part.as_ident()).ok_or_else(|| misshapen(call))?;
                names.table = Some(names.find_table(table)?);
                None
            }
            _ => return Err(misshapen(call)),
        };
        let bind = |names: &mut Names<'a>| {
            let argument = argument.map(|argument| match aggregate {
                Aggregate::Count | Aggregate::Distinct => names.identity(argument),
                _ => names.number(argument),
            });
            Ok::<_, Error>((
                argument.transpose()?,
                function.filter.as_ref().map(|filter| names.number(filter)).transpose()?,
            ))
        };
        // The first pass only learns which tables are named.
        if names.table.is_none() {
            bind(&mut names)?;
            names.table = Some(names.lowest()?);
            (names.columns, names.strangers) = Default::default();
        }
        let (argument, filter) = bind(&mut names)?;
        let Names { table, columns, strangers, .. } = names;
        let (table, words) =
            (table.expect("it was just chosen"), call.to_string().replace("FILTER (WHERE", "filter (where"));
        Ok(Self { table, words, columns, strangers, aggregate, argument, filter, comparison: bound })
    }
}

/// Finds the tables and columns that an outcome names.
struct Names<'a> {
    database: &'a Database,
    /// The table whose rows are aggregated, once it is known.
    table: Option<usize>,
    named: Vec<usize>,
    columns: Vec<(String, String)>,
    strangers: Vec<String>,
}

fn at_word(word: &Ident, problem: impl std::fmt::Display) -> Error {
    Error::refused(format!("in the outcome, at character {}: {problem}", word.span.start.column))
}

impl<'a> Names<'a> {
    fn real_tables(&self) -> impl Iterator<Item = (usize, &'a Rows)> + use<'a> {
        self.database.tables().iter().enumerate().filter(|(_, rows)| !rows.is_implied())
    }

    fn table_names(&self) -> String {
        listed(self.real_tables().map(|(_, rows)| rows.name()))
    }

    fn find_table(&self, word: &Ident) -> Result<usize, Error> {
        let problem = || format!("there is no table {:?}; the tables are {}", word.value, self.table_names());
        self.database.position(&word.value).map_err(|_| at_word(word, problem()))
    }

    /// The shortest way from the rows of one table to another, unless there are several.
    fn way(&self, from: usize, to: usize) -> Result<Vec<&'a Link>, Error> {
        let [start, end] = [from, to].map(|table| self.database.tables()[table].name());
        let mut routes = Route::all_to(self.database, to, 3);
        routes.retain(|route| route.table == start);
        match &routes[..] {
            _ if from == to => Ok(Vec::new()),
            [] => Err(Error::refused(format!(
                "the outcome reads {end} for rows of {start}, which do not refer to it"
            ))),
            [first, second, ..] if first.references.len() == second.references.len() => {
                Err(Error::refused(format!(
                    "the outcome reads {end}, which {start} refers to by both {} and {}",
                    first.references[0], second.references[0]
                )))
            }
            [route, ..] => Ok(route.steps(self.database)?.into_iter().map(|step| step.1).collect()),
        }
    }

    /// The named table that refers to all the others.
    fn lowest(&self) -> Result<usize, Error> {
        let only = Vec::from_iter(self.real_tables().map(|pair| pair.0));
        let reaches_all = |&table: &usize| self.named.iter().all(|&other| self.way(table, other).is_ok());
        match (&self.named[..], &only[..]) {
            ([], [table]) => Ok(*table),
            ([], _) => Err(Error::refused(format!(
                "the outcome names no table, as count(TABLE.*) does; the tables are {}",
                self.table_names()
            ))),
            (named, _) => Ok(named.iter().copied().find(reaches_all).unwrap_or(named[0])),
        }
    }

    /// The way to a column's table, that table, and the column's position.
    fn column(&mut self, words: &[Ident]) -> Result<(Vec<&'a Link>, &'a Rows, usize), Error> {
        let word = &words[words.len() - 1];
        let dotted = Vec::from_iter(words.iter().map(|word| &*word.value)).join(".");
        let holds = |name: &str| {
            Vec::from_iter(
                self.real_tables().filter(|(_, rows)| rows.position(name).is_ok()).map(|pair| pair.0),
            )
        };
        let (table, name) = match (words, &holds(&dotted)[..]) {
            (_, holders) if self.table.is_some_and(|table| holders.contains(&table)) => {
                (self.table.unwrap_or(0), dotted)
            }
            (_, [table]) => (*table, dotted),
            ([first, rest @ ..], _) if !rest.is_empty() => {
                (self.find_table(first)?, dotted[first.value.len() + 1..].to_owned())
            }
            (_, []) => {
                let advice = match self.database.named(&dotted) {
                    Some(rows) => format!("count({}.*) counts the table's rows", rows.name()),
                    None => format!("text goes in single quotes, and the tables are {}", self.table_names()),
                };
                return Err(at_word(word, format!("no table has a column {dotted:?}; {advice}")));
            }
            (_, holders) => {
                let choices = listed(
                    holders.iter().map(|&table| format!("{}.{dotted}", self.database.tables()[table].name())),
                );
                return Err(at_word(word, format!("{dotted:?} could be any of {choices}")));
            }
        };
        let rows = &self.database.tables()[table];
        let position = rows.position(&name).map_err(|error| at_word(word, error))?;
        self.named.push(table);
        self.columns.push((rows.name().into(), rows.table().columns()[position].name.clone()));
        Ok((self.table.map_or(Ok(Vec::new()), |from| self.way(from, table))?, rows, position))
    }

    /// An expression that is only told apart. Ids are too long for numbers, so they stay text.
    fn identity(&mut self, expression: &Expr) -> Result<Expression<'a>, Error> {
        let Some(words) = column_words(expression) else { return self.any(expression) };
        let (mut way, rows, position) = self.column(words)?;
        let column = &rows.table().columns()[position];
        let link = rows
            .references()
            .iter()
            .find(|link| link.name == column.name && self.database.tables()[link.table].is_implied());
        Ok(match link {
            Some(link) => {
                way.push(link);
                Expression::Parent(way)
            }
            None if rows.attributes().any(|found| found.0 == position) => {
                Expression::Column(way, rows.values(position))
            }
            None => Expression::Column(
                way,
                Cow::Owned(Values::Categories(nettention_database::Categories::ids(column))),
            ),
        })
    }

    /// An expression that must be a number or a truth.
    fn number(&mut self, expression: &Expr) -> Result<Expression<'a>, Error> {
        let bound = self.any(expression)?;
        let example = match &bound {
            Expression::Text(text) => Some(text.clone()),
            Expression::Column(_, values) => match &**values {
                Values::Categories(texts) => (0..texts.names.len())
                    .map(|code| texts.names.get(code))
                    .find(|text| truth_of(text).is_none())
                    .map(String::from),
                _ => None,
            },
            _ => None,
        };
        match example {
            Some(text) => Err(Error::refused(format!(
                "the outcome needs numbers in {expression}, which holds text such as {text:?}"
            ))),
            None => Ok(Expression::Unary(|number| number, bound.into())),
        }
    }

    /// Brings a literal to the type of the column that it is compared with.
    fn compare(
        &mut self,
        left: &Expr,
        comparison: Comparison,
        right: &Expr,
    ) -> Result<Expression<'a>, Error> {
        let mut sides = [self.any(left)?, self.any(right)?];
        if let [Expression::Column(_, values), literal] | [literal, Expression::Column(_, values)] =
            &mut sides
        {
            let column = if column_words(left).is_some() { left } else { right };
            let text = match literal {
                Expression::Text(text) => Some(text.clone()),
                Expression::Number(number) if !matches!(**values, Values::Numbers(_)) && !number.is_nan() => {
                    Some(number.to_string())
                }
                _ => None,
            };
            let unlike = |what: &str| {
                Error::refused(format!(
                    "the outcome compares {column}, which holds {what}, with {:?}",
                    text.as_deref().unwrap_or_default()
                ))
            };
            match (&text, &**values) {
                (None, _) => {}
                (Some(text), Values::Numbers(_)) => {
                    *literal = Expression::Number(
                        text.trim()
                            .parse()
                            .ok()
                            .or(truth_of(text).map(f64::from))
                            .ok_or_else(|| unlike("numbers"))?,
                    )
                }
                (Some(text), Values::Dates(_)) => {
                    *literal =
                        Expression::Number(Clock::Dates.parse(text, None).ok_or_else(|| unlike("dates"))?)
                }
                (Some(text), Values::Categories(texts)) => {
                    let names = (0..texts.names.len()).map(|code| texts.names.get(code));
                    let truth = truth_of(text).or([("1", true), ("0", false)]
                        .iter()
                        .find(|pair| pair.0 == text)
                        .map(|pair| pair.1));
                    match truth.filter(|_| names.clone().all(|name| truth_of(name).is_some())) {
                        Some(truth) => *literal = Expression::Number(truth.into()),
                        None => {
                            if texts.find(text).is_none() && comparison.0[0] == comparison.0[2] {
                                self.strangers.push(format!(
                                    "{column} never holds {text:?}; it holds {}",
                                    listed(names)
                                ));
                            }
                            *literal = Expression::Text(text.clone());
                        }
                    }
                }
            }
        }
        Ok(Expression::Compare(comparison, sides.into()))
    }

    fn any(&mut self, expression: &Expr) -> Result<Expression<'a>, Error> {
        let unknown = || {
            Error::refused(format!(
                "the outcome cannot have {:?} within its aggregate",
                expression.to_string()
            ))
        };
        let unless = |negated: bool, inner| if negated { Expression::Not(Box::new(inner)) } else { inner };
        let (equal, from, to) = (
            Comparison([false, true, false]),
            Comparison([false, true, true]),
            Comparison([true, true, false]),
        );
        if let Some(words) = column_words(expression) {
            let (way, rows, position) = self.column(words)?;
            return Ok(Expression::Column(way, rows.values(position)));
        }
        Ok(match bare(expression) {
            Expr::Value(literal) => match &literal.value {
                Value::Number(number, _) => Expression::Number(number.parse().map_err(|_| unknown())?),
                Value::SingleQuotedString(text) => Expression::Text(text.clone()),
                Value::Boolean(truth) => Expression::Number((*truth).into()),
                Value::Null => Expression::Number(f64::NAN),
                _ => return Err(unknown()),
            },
            Expr::UnaryOp { op: UnaryOperator::Minus, expr } => match constant(expression) {
                Some(number) => Expression::Number(number),
                None => Expression::Unary(|number| -number, self.number(expr)?.into()),
            },
            Expr::UnaryOp { op: UnaryOperator::Not, expr } => unless(true, self.number(expr)?),
            Expr::BinaryOp { left, op, right } => {
                if let Some(comparison) = comparison(op) {
                    return self.compare(left, comparison, right);
                }
                let sides = [self.number(left)?, self.number(right)?];
                let function: fn(f64, f64) -> f64 = match op {
                    BinaryOperator::And => return Ok(Expression::All(sides.into())),
                    BinaryOperator::Or => return Ok(Expression::Any(sides.into())),
                    BinaryOperator::Plus => |a, b| a + b,
                    BinaryOperator::Minus => |a, b| a - b,
                    BinaryOperator::Multiply => |a, b| a * b,
                    BinaryOperator::Divide => |a, b| a / b,
                    BinaryOperator::Modulo => |a, b| a % b,
                    _ => return Err(unknown()),
                };
                Expression::Arithmetic(function, sides.into())
            }
            Expr::IsNull(inner) => Expression::IsNull(self.any(inner)?.into()),
            Expr::IsNotNull(inner) => unless(true, Expression::IsNull(self.any(inner)?.into())),
            Expr::In { expr, target: InTarget::List(list), negated, .. } => {
                let before = self.strangers.len();
                let each =
                    list.iter().map(|other| self.compare(expr, equal, other)).collect::<Result<_, _>>()?;
                // A list may hold values that are still to come, if one has come.
                if self.strangers.len() - before < list.len() {
                    self.strangers.truncate(before);
                }
                unless(*negated, Expression::Any(each))
            }
            Expr::Between { expr, negated, low, high } => unless(
                *negated,
                Expression::All(vec![self.compare(expr, from, low)?, self.compare(expr, to, high)?]),
            ),
            Expr::Like { negated, expr, pattern, escape_char: None, .. }
            | Expr::ILike { negated, expr, pattern, escape_char: None, .. } => {
                let Expression::Text(pattern) = self.any(pattern)? else { return Err(unknown()) };
                unless(
                    *negated,
                    Expression::Like(
                        self.any(expr)?.into(),
                        pattern.to_lowercase().split('%').map(String::from).collect(),
                    ),
                )
            }
            Expr::Case { operand: None, conditions, else_result, .. } => {
                let mut arms = Vec::new();
                for arm in conditions {
                    arms.push([self.number(&arm.condition)?, self.number(&arm.result)?]);
                }
                arms.extend(
                    else_result
                        .as_ref()
                        .map(|last| self.number(last))
                        .transpose()?
                        .map(|last| [Expression::Number(1.0), last]),
                );
                Expression::Case(arms)
            }
            Expr::Function(function) => match (
                &*function.name.to_string().to_lowercase(),
                &arguments(function).unwrap_or_default().0[..],
            ) {
                ("abs", [FunctionArgExpr::Expr(inner)]) => {
                    Expression::Unary(f64::abs, self.number(inner)?.into())
                }
                ("coalesce", [FunctionArgExpr::Expr(first), FunctionArgExpr::Expr(second)])
                    if column_words(first).is_some() =>
                {
                    Expression::Case(vec![
                        [Expression::IsNull(self.any(first)?.into()), self.number(second)?],
                        [Expression::Number(1.0), self.number(first)?],
                    ])
                }
                _ => return Err(unknown()),
            },
            _ => return Err(unknown()),
        })
    }
}

fn column_words(expression: &Expr) -> Option<&[Ident]> {
    match bare(expression) {
        Expr::Identifier(word) => Some(std::slice::from_ref(word)),
        Expr::CompoundIdentifier(words) => Some(words),
        _ => None,
    }
}
