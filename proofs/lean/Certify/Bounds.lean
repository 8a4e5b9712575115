import Certify.Sets
/-! # What a tolerance can change, and what an inequality says of a gap -/
namespace Certify
variable {x y x' y' r s τ α : Rat} {f g : Nat → Rat} {terms : List (Rat × Nat)}

/-- `y` is within `r` of `x`. -/
def Near (r x y : Rat) : Prop := x - r ≤ y ∧ y ≤ x + r

theorem near_abs (x : Rat) : Near x.abs 0 x := by unfold Near Rat.abs; grind

theorem Near.mul_small (hx : Near r 0 x) (hy : Near s 0 y) : Near (r * s) 0 (x * y) := by
  obtain ⟨a, b, c, d⟩ : 0 ≤ r - x ∧ 0 ≤ r + x ∧ 0 ≤ s - y ∧ 0 ≤ s + y := by unfold Near at *; grind
  have := And.intro (And.intro (Rat.mul_nonneg a c) (Rat.mul_nonneg a d))
    (And.intro (Rat.mul_nonneg b c) (Rat.mul_nonneg b d))
  unfold Near; grind only

theorem Near.change (h : Near r x y) : Near r 0 (y - x) := by unfold Near at *; grind

/-- The bound `τ · Σ |c|`. -/
theorem near_combination (near : ∀ t ∈ terms, Near τ (f t.2) (g t.2)) :
    Near (τ * (terms.map (·.1.abs)).sum) (combination f terms) (combination g terms) := by
  induction terms with
  | nil => simp only [Near, combination, List.map_nil, List.sum_nil]; grind
  | cons t rest ih =>
    rw [List.forall_mem_cons] at near
    have := And.intro (ih near.2) ((near_abs t.1).mul_small near.1.change)
    simp only [Near, combination, List.map_cons, List.sum_cons] at this ⊢
    clear ih near; grind only

theorem Near.mul (hx : Near r x x') (hy : Near s y y') :
    Near ((x.abs + r) * (y.abs + s) - x.abs * y.abs) (x * y) (x' * y') := by
  have := And.intro (hx.change.mul_small hy.change)
    (And.intro ((near_abs x).mul_small hy.change) (hx.change.mul_small (near_abs y)))
  unfold Near at this ⊢; grind only

theorem Near.max (hx : Near r x x') (hy : Near s y y') : Near (max r s) (max x y) (max x' y') := by
  unfold Near at *; grind (splits := 30) only [= Rat.max_def]

/-- So the rounded table is the only one within `τ` that could be a matroid rank. -/
theorem Near.rounds {k : Int} (h : Near τ x k) (small : τ < 1 / 2) : (x + 1 / 2).floor = k := by
  have low : k ≤ (x + 1 / 2).floor := Rat.le_floor_iff.2 (by unfold Near at h; grind)
  have high : (x + 1 / 2).floor < k + 1 := Rat.floor_lt_iff.2 (by rw [Rat.intCast_add]; unfold Near at h; grind)
  omega

/-- If `g ≤ f ≤ α · g` and `g` meets an inequality, then `α` times its positive side at `f` reaches the other. -/
theorem gap_bound (pos : 0 ≤ α) (between : ∀ t ∈ terms, g t.2 ≤ f t.2 ∧ f t.2 ≤ α * g t.2)
    (meets : 0 ≤ combination g terms) :
    combination f (terms.map fun t => (max (-t.1) 0, t.2)) ≤
      α * combination f (terms.map fun t => (max t.1 0, t.2)) := by
  suffices α * combination g terms + combination f (terms.map fun t => (max (-t.1) 0, t.2)) ≤
      α * combination f (terms.map fun t => (max t.1 0, t.2)) by
    have := Rat.mul_nonneg pos meets; clear between; grind only
  clear meets
  induction terms with
  | nil => simp [combination, Rat.add_zero]
  | cons t rest ih =>
    rw [List.forall_mem_cons] at between
    have before := ih between.2
    obtain ⟨p, q, hp, hq, ep, eq, e⟩ : ∃ p q : Rat, 0 ≤ p ∧ 0 ≤ q ∧ max t.1 0 = p ∧ max (-t.1) 0 = q ∧ t.1 = p - q :=
      ⟨max t.1 0, max (-t.1) 0, by clear ih between before; grind⟩
    have := Rat.mul_le_mul_of_nonneg_left between.1.1 (Rat.mul_nonneg pos hp)
    have := Rat.mul_le_mul_of_nonneg_left between.1.2 hq
    simp only [List.map_cons, combination, ep, eq]
    rw [e]; clear ih between ep eq e; grind only

end Certify
