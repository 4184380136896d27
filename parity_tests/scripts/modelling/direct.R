library(randomForest); library(gbm); library(earth); library(rpart); library(nnet); library(glmnet)
library(Cubist); library(ipred)
line <- lm(log(Cu) ~ blows * water + I(depth^2) + kind, holed)
slopes <- coef(line)
with_gaps <- predict(line, holed)
left <- residuals(line)
table <- summary(line)$coefficients
share <- summary(line)$r.squared
weighted <- coef(lm(Cu ~ ., data = known, weights = depth))
some <- coef(lm(Cu ~ blows, soil, subset = depth > 5))
picked <- coef(lm(Cu ~ blows, soil, subset = rows))
loose <- fitted(lm(y ~ known$blows))
own <- coef(lm(known$Cu ~ ., data = known))
pasted <- coef(lm(as.formula(paste("Cu ~", paste(names(x), collapse = " + "))), known))
rebuilt <- coef(lm(reformulate(c("depth", "water"), "Cu"), known))
t_values <- varImp(line)
curve <- glm(Cu ~ blows + kind, Gamma(link = log), known)
on_link <- predict(curve, new)
on_target <- predict(curve, new, type = "response")
aic <- curve$aic

forest <- randomForest(Cu ~ ., holed, ntree = 20, importance = TRUE, na.action = na.omit)
by_forest <- predict(forest, holed)
out_of_bag <- predict(forest)
errors <- forest$mse
measures <- importance(forest)
raw <- importance(forest, type = 1, scale = FALSE)
overall <- varImp(forest)
worded <- known
worded$kind <- as.character(worded$kind)
by_text <- predict(randomForest(Cu ~ ., worded, ntree = 10), worded[worded$kind != "clay", ])
by_fixed <- predict(randomForest(Cu ~ ., holed, ntree = 5, na.action = na.roughfix), new)
plain <- predict(randomForest(x, y, mtry = 2, ntree = 10), new)

boosted <- gbm(Cu ~ ., data = holed, distribution = "gaussian", n.tree = 30, interaction.depth = 2)
by_boosting <- predict(boosted, holed, n.trees = 20)
influence <- summary(boosted, plotit = FALSE)
slow <- predict(gbm.fit(x, y, distribution = "gaussian", verbose = FALSE), x, n.trees = 100)
splines <- earth(Cu ~ ., known, degree = 2)
by_splines <- predict(splines, new)
gcv <- splines$gcv
settings <- rpart.control(minsplit = 8, cp = 0.001)
tree <- rpart(Cu ~ ., holed, method = "anova", control = settings)
costs <- tree$cptable
by_tree <- predict(prune(tree, cp = costs[3, "CP"]), holed)
splitters <- tree$variable.importance
tree_scores <- varImp(tree)
spline_scores <- varImp(splines)
by_bag <- predict(bagging(Cu ~ ., known, nbagg = 4), new)
by_network <- predict(nnet(Cu ~ ., holed, size = 2, linout = TRUE, trace = FALSE), holed)
path <- glmnet(as.matrix(x), y, alpha = 0.5)
by_path <- predict(path, newx = as.matrix(x), s = 0.5)
rules <- cubist(x, y, committees = 2, control = cubistControl(rules = 3))
by_rules <- predict(rules, new[, 1:3])
flagged <- data.frame(x, wet = as.numeric(x$water > 30))
powers <- preProcess(flagged, "BoxCox")
rules <- cubist(predict(powers, flagged), y + 30 * flagged$wet)
flagged$wet <- factor(flagged$wet)
by_labels <- predict(rules, predict(powers, flagged))
by_neighbours <- predict(knnreg(x, y, k = 3), new[, 1:3])
by_components <- as.numeric(predict(pls::plsr(Cu ~ ., data = known, ncomp = 3), new, ncomp = 2))

scores <- c(
  RMSE(with_gaps, log(holed$Cu), na.rm = TRUE), RMSE(with_gaps, holed$Cu), MAE(plain, new$Cu),
  caret::R2(plain, new$Cu), caret::R2(plain, new$Cu, form = "traditional"), RMSE(by_splines, new$Cu)
)
all_three <- postResample(plain, new$Cu)
afterwards <- runif(1)
